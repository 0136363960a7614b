/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Processes and threads, as the runtime's own bookkeeping sees them. */
#ifndef TAPLINE_KERNEL_BASE_TASKS_H
#define TAPLINE_KERNEL_BASE_TASKS_H

#include <linux/sched/signal.h>

#include "runtime/kernel/base/tracepoints.h"

/*
 * Callbacks for the scheduler's sched_process_* tracepoints. Each is optional, and runs with
 * preemption off. For one event, those that were registered first run first.
 */
struct tl_task_hooks {
	void (*fork)(struct task_struct *parent, struct task_struct *child);
	void (*exec)(struct task_struct *task);
	void (*exit)(struct task_struct *task);
	void (*free)(struct task_struct *task);

	struct tl_hook registered[5]; /* private: one for each callback, and a terminator */
};

int tl_task_hooks_register(struct tl_task_hooks *hooks);
/* Returns once no callback is running. It is safe after a failed registration, and without one. */
void tl_task_hooks_unregister(struct tl_task_hooks *hooks);

/*
 * Calls @visit for each thread that has an address space now, with a reference to both. @is_first
 * is set for one thread of each process. This may sleep, and so may @visit.
 */
int tl_visit_threads(void (*visit)(struct task_struct *task, struct mm_struct *mm, bool is_first));

/* This is for an exit hook. Two threads that exit together may both be told that they are last. */
static inline bool tl_is_last_thread(const struct task_struct *task)
{
	return !atomic_read(&task->signal->live);
}

#endif
