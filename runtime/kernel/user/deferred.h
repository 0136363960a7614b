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
/* Lets outstanding work finish, and runs no more. It may be repeated, and needs no init. */
void tl_deferred_stop(void);

/*
 * Copies @work, or returns false if too much is outstanding. Call it in the task's own context,
 * where preemption may be off. A task that is exiting does not run the work.
 */
bool tl_defer(const struct tl_deferred *work);

#endif
