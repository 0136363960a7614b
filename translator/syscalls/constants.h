/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The error numbers and the usual flags of system calls, which no kernel may change. */
#ifndef TAPLINE_SYSCALLS_CONSTANTS_H
#define TAPLINE_SYSCALLS_CONSTANTS_H

#include "translator/base/diagnostic.h"

/* False if @name is not among them. @value may be NULL. */
bool find_constant(const char *name, int64_t *value);
void suggest_constants(struct suggestions *suggestions);

#endif
