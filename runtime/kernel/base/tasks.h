/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Processes and threads, as the runtime's own bookkeeping sees them. */
#ifndef TAPLINE_KERNEL_BASE_TASKS_H
#define TAPLINE_KERNEL_BASE_TASKS_H

#include <linux/sched/signal.h>

/*
 * May sleep, and so may @visit. Calls it for each thread that has an address space now, holding
 * both. @is_first is set for one thread of each process.
 */
int tl_visit_threads(void (*visit)(struct task_struct *task, struct mm_struct *mm, bool is_first));

/* At sched_process_exit. Two threads that exit together may both see this. */
static inline bool tl_is_last_thread(const struct task_struct *task)
{
	return !atomic_read(&task->signal->live);
}

#endif
