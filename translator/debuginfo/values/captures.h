/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a C++ lambda has captured is in its closure, which is its hidden first parameter. */
#ifndef TAPLINE_DEBUGINFO_VALUES_CAPTURES_H
#define TAPLINE_DEBUGINFO_VALUES_CAPTURES_H

#include "translator/debuginfo/values/scope.h"

/* If @scope is in a lambda, gives it each capture that DWARF has left out, or has not placed. */
void add_captures(struct compilation *cx, struct scope *scope);

#endif
