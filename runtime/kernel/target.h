/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the stager says to trace: the process of -x or -c, and the files that hold uprobes. */
#ifndef TAPLINE_TARGET_H
#define TAPLINE_TARGET_H

#include <linux/sched.h>

#include "../abi.h"

/* In the stager's context. Deinitialising is safe after a failed initialisation. */
int tl_target_init(const struct tl_start *start);
void tl_target_deinit(void);

/* NULL if the stager sent no such file. */
struct file *tl_target_program(u32 number);

/* Starts to note the target's descendants, until the session ends. */
int tl_target_follow(void);

/* A bit for each pid: the target and its descendants since then. NULL if there is no target. */
extern unsigned long *tl_target_family;

/* Needs tl_target_follow(). Without a target, every task is included. */
static __always_inline bool tl_target_includes(const struct task_struct *task)
{
	return !tl_target_family || test_bit(task->tgid, tl_target_family);
}

#endif
