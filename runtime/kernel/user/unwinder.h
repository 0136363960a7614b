/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The stack of the current thread in its process, by the tables of the files that it runs. */
#ifndef TAPLINE_KERNEL_USER_UNWINDER_H
#define TAPLINE_KERNEL_USER_UNWINDER_H

#include <linux/ptrace.h>

/*
 * Any context. Fills in at most @room frames, which is not 0, from the instruction pointer on, and
 * returns how many. With @is_at_entry the first two need no tables. *@is_whole tells whether the
 * last is the thread's outermost.
 */
u32 tl_unwind_user(const struct pt_regs *regs, bool is_at_entry, unsigned long *frames, u32 room,
		   bool *is_whole);
/* Where the thread is in its program, though it may be stepping over a uprobe elsewhere. */
unsigned long tl_user_instruction(const struct pt_regs *regs);

#endif
