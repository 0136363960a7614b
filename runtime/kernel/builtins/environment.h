/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Primitives for the stager: who it is, what it has told the module, and what it can be asked. */
#ifndef TAPLINE_KERNEL_BUILTINS_ENVIRONMENT_H
#define TAPLINE_KERNEL_BUILTINS_ENVIRONMENT_H

#include "runtime/kernel/core/text.h"

/* Call this in the stager's task, before the session starts. Deinitialising is always safe. */
int tl_environment_init(const struct tl_environment *environment);
void tl_environment_deinit(void);

#endif
