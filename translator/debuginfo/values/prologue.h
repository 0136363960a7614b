/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A variable that has one location for its whole function is there only once the prologue has run.
 * At the function's entry, its parameters are where the calling convention has them.
 */
#ifndef TAPLINE_DEBUGINFO_VALUES_PROLOGUE_H
#define TAPLINE_DEBUGINFO_VALUES_PROLOGUE_H

#include "translator/debuginfo/values/scope.h"

/* For a scope in code, which has just been given DWARF's locations. */
void allow_for_prologue(struct compilation *cx, struct scope *scope);

#endif
