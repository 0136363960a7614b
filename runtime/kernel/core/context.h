/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What a running handler works with. Each CPU has one context for probe handlers, which run with
 * interrupts off. The session thread has another, in which handlers may sleep.
 */
#ifndef TAPLINE_KERNEL_CORE_CONTEXT_H
#define TAPLINE_KERNEL_CORE_CONTEXT_H

#include "runtime/kernel/base/program.h"

enum tl_fault {
	TL_FAULT_NONE,
	TL_FAULT_ERROR, /* try/catch can handle it */
	TL_FAULT_FATAL,
	TL_FAULT_LEAVE, /* ends the handler, and is no error */
};

struct pt_regs;
struct tl_free_list;
struct tl_match;
struct tl_row;

/* A row that a foreach loop has listed. */
struct tl_walk_entry {
	u64 rank; /* orders the entry, or begins to */
	struct tl_row *row;
};

struct tl_context {
	s32 busy_count; /* negative while in use, as overload.h explains */
	u32 fault; /* enum tl_fault */
	const struct tl_site *site;
	void *task;
	struct pt_regs *regs; /* of the code that was interrupted; may be NULL */
	s64 *arguments; /* of a family whose scopes have some */
	char *saved; /* this site's part of the block of @entry values */
	bool is_saving; /* the site is a return's, but this is its call */
	char *frame;
	void *shards[2];
	void *shard; /* the one that this run adds to */
	u64 stamp; /* of this run's records; 0 until it prints */
	struct tl_free_list *free_lists; /* by size class */

	s64 actions, actions_beyond_slice; /* left in this slice, and after it */
	u64 time_read_at; /* in cycles; 0 until this run has read it */
	u64 cycles_run;
	unsigned long stack_floor;
	u32 nesting;
	u32 lock_mark; /* enum tl_lock_state */

	struct tl_walk_entry *walk_entries;
	size_t walk_top;

	struct tl_match *match;
	s64 *timings;
	s64 row_speculation; /* that the current row goes to; or 0 */

	u32 fault_cause; /* enum tl_cause */
	u32 fault_location;
	char *fault_message;
};

tl_inline void tl_run_site(struct tl_context *c, const struct tl_site *site)
{
	c->site = site;
	site->handler(c);
}

tl_inline bool tl_has_returned(const struct tl_context *c)
{
	return c->site->flags & TL_SITE_RETURN && !c->is_saving;
}

/* Fails the handler with a printk-style message, unless it has failed already. */
__attribute__((__cold__, __format__(__printf__, 3, 4))) void tl_fail(struct tl_context *c,
								     enum tl_cause cause,
								     const char *format, ...);

/* Called as a fault leaves a handler: an error beyond MAXERRORS ends the session. */
__attribute__((__cold__)) void tl_handler_failed(struct tl_context *c);

/* A fault is blamed on the innermost location in the user's script that it passes. */
tl_inline void tl_blame(struct tl_context *c, u32 location)
{
	if (!c->fault_location)
		c->fault_location = location;
}

#define TL_FAIL_IF(condition, location, label) \
	do {                                   \
		if (tl_unlikely(condition)) {  \
			tl_blame(c, location); \
			goto label;            \
		}                              \
	} while (0)

/* This says which of each CPU's two shards the probes are adding to. */
extern u32 tl_generation;

/*
 * A run chooses its shard once, so that a merge sees all of the run or none of it. In the session
 * thread, both shards are the master.
 */
tl_inline void tl_choose_shard(struct tl_context *c)
{
	c->shard = c->shards[__atomic_load_n(&tl_generation, __ATOMIC_RELAXED)];
}

/* These may set a fault. The processor would trap on the lowest number divided by -1. */
tl_inline s64 tl_divide(struct tl_context *c, s64 a, s64 b)
{
	if (tl_unlikely(!b)) {
		tl_fail(c, TL_CAUSE_DIVISION, "division by 0");
		return 0;
	}
	return b == -1 ? (s64) - (u64)a : a / b;
}

tl_inline s64 tl_remainder(struct tl_context *c, s64 a, s64 b)
{
	if (tl_unlikely(!b)) {
		tl_fail(c, TL_CAUSE_DIVISION, "division by 0");
		return 0;
	}
	return b == -1 ? 0 : a % b;
}

#endif
