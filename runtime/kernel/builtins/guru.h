/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Primitives that change what the machine does, which a script can reach only under -g. */
#ifndef TAPLINE_KERNEL_BUILTINS_GURU_H
#define TAPLINE_KERNEL_BUILTINS_GURU_H

#include "runtime/kernel/core/text.h"

/* Call these before any handler can run, and once none can. */
int tl_raise_init(void);
void tl_raise_deinit(void);

#endif
