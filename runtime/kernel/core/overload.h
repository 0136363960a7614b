/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The overload guard ends a session whose probes take most of a CPU, in their handlers and in
 * the kernel (hit_cost.h). Reading the time twice would double the cost of a cheap hit, so only
 * some hits are timed, and each stands for those since the last. The rarer the hits, the more of
 * them are timed. A long run reports itself: see budget.h.
 *
 * Hits are counted for nothing, in the word that marks a CPU's context as busy: its busy_count. A
 * hit complements that on the way in and negates it on the way out, which adds one.
 *
 *   0 to TL_BUSY_COUNT_DUE - 1   free
 *   TL_BUSY_COUNT_DUE and above  free, and the next hit is timed
 *   below 0                     busy
 *   S32_MIN                     busy, and being timed. Negating leaves it so.
 */
#ifndef TAPLINE_KERNEL_CORE_OVERLOAD_H
#define TAPLINE_KERNEL_CORE_OVERLOAD_H

#include <linux/limits.h>

#include "runtime/kernel/core/context.h"

#define TL_BUSY_COUNT_DUE 256
#define TL_BUSY_COUNT_HELD (~(TL_BUSY_COUNT_DUE - 1))

/* Times are in cycles. */
struct tl_meter {
	u64 hit_started; /* of the hit that is being timed, less what has been charged of it */
	u64 last_timed;
	u32 stride; /* how many hits a timed one stands for */
	u32 overloaded_intervals; /* in a row */
	u64 interval_started, spent;
	/* A weighted majority vote finds the probe point that takes over half the time, if any. */
	const struct tl_site *suspect;
	u64 suspect_lead;
};

static __always_inline bool tl_is_busy(const struct tl_context *c)
{
	return READ_ONCE(c->busy_count) < 0;
}

/* Ends a timed hit, and frees the context. */
__attribute__((__cold__)) void tl_meter_hit(struct tl_context *c);

/* Charges a probe's handler that has run for @cycles, up to @now, and goes on. */
void tl_meter_slice(struct tl_context *c, u64 cycles, u64 now);

/* The session thread calls this after each handler that runs while the probes do. */
void tl_meter_thread(struct tl_context *c);

/* These go around a sleep, during which other hits have the context. */
void tl_meter_suspend(struct tl_context *c);
void tl_meter_resume(struct tl_context *c);

/* In the session thread: sends the error, if the guard has ended the session. */
void tl_overload_report(struct tl_context *c);

#endif
