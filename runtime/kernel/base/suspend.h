/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * No handler runs in the last steps of suspending the machine, or the first of resuming it. There,
 * tracepoints fire before the CPU can take a fault, and some calls never return, so that a
 * kretprobe's record of them would lead a later return astray.
 */
#ifndef TAPLINE_KERNEL_BASE_SUSPEND_H
#define TAPLINE_KERNEL_BASE_SUSPEND_H

#include <linux/types.h>

/* While this is set, the session's state says that it is not running. */
extern bool tl_is_suspended;

/* tl_suspend_deinit() is safe without tl_suspend_init(). */
int tl_suspend_init(void);
void tl_suspend_deinit(void);

#endif
