/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Keeps kprobes safe, and keeps them from falling silent. A script that has any gets one ftrace_ops
 * on a few of the kernel's functions. It is permanent, so ftrace cannot be switched off under the
 * kprobes that ride on it. It sees kprobes being switched off, lets breakpoints nest
 * (arch/kprobes.h), and sees live patches come and go (live_patches.h).
 */
#ifndef TAPLINE_KERNEL_KPROBES_KPROBE_HOOKS_H
#define TAPLINE_KERNEL_KPROBES_KPROBE_HOOKS_H

#include "runtime/kernel/attach/refusals.h"

/* These go around the life of all kprobes. A failure shows as an obstacle. */
void tl_kprobe_hooks_init(void);
void tl_kprobe_hooks_deinit(void);

/* Returns why no kprobe should be armed now, or NULL. */
const struct tl_obstacle *tl_kprobe_obstacle(bool is_breakpoint);

/* Whether breakpoints depend on the hooks, and so must have gone before them. */
bool tl_kprobe_hooks_allow_nesting(void);

/* Whether kprobes are switched off, or have been at any time since the last call. */
bool tl_kprobes_were_off(void);

#endif
