/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Work that a hook leaves to the task that it has interrupted. The task does it before it returns
 * to its program, when it holds no locks and may sleep. The program sees only a slower system call,
 * and the thread's clocks stand still meanwhile.
 */
#ifndef TAPLINE_KERNEL_USER_DEFERRED_H
#define TAPLINE_KERNEL_USER_DEFERRED_H

#include <linux/types.h>

struct tl_deferred {
	void (*run)(const struct tl_deferred *work);
	const void *owner;
	unsigned long words[4];
};

int tl_deferred_init(void);
/* Lets what is outstanding finish, and runs no more. Safe to repeat, and without the first. */
void tl_deferred_stop(void);

/*
 * In a task's own context, where preemption may be off. Copies @work, or returns false if too much
 * is outstanding. A task that is exiting does not run it.
 */
bool tl_defer(const struct tl_deferred *work);

#endif
