/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where a task's floating-point and vector registers are saved. */
#ifndef TAPLINE_KERNEL_COMPAT_FPU_H
#define TAPLINE_KERNEL_COMPAT_FPU_H

#include <linux/sched.h>

/*
 * Their record was the last member of thread_struct, which it made very large, until Linux 6.16
 * put it just after task_struct. x86_task_fpu() finds it there, but is not always exported.
 */
static inline const struct fpstate *tl_saved_vectors(const struct task_struct *task)
{
	const struct fpu *fpu = sizeof(task->thread) > sizeof(*fpu) ?
					(const struct fpu *)(&task->thread + 1) - 1 :
					(const struct fpu *)(task + 1);

	return fpu->fpstate;
}

#endif
