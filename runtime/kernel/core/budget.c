// SPDX-License-Identifier: GPL-2.0-or-later
/* Enforces the limits on a handler's actions, time, nesting and stack. */
#include <linux/sched/task_stack.h>

#include "runtime/kernel/core/budget.h"
#include "runtime/kernel/core/cpu_state.h"
#include "runtime/kernel/core/thread.h"

/*
 * Calls may deepen the stack by this much. A probe on an interrupt's stack cannot know how much of
 * it is in use.
 */
#define PROBE_STACK_BYTES 3072
#define THREAD_STACK_BYTES (THREAD_SIZE * 5 / 8)
/*
 * This is kept free below the last call that is checked, for that call's frame, a leaf's, and those
 * of the runtime and the kernel.
 */
#define SPARE_STACK_BYTES (THREAD_SIZE / 4)

/* This is far short of what the kernel takes for a lockup. */
#define LONGEST_TIME_WITH_INTERRUPTS_OFF NSEC_PER_SEC

static __always_inline void grant_slice(struct tl_context *c, s64 left)
{
	c->actions = left >= 0 && left < TL_ACTIONS_PER_SLICE ? left : TL_ACTIONS_PER_SLICE;
	c->actions_beyond_slice = left - c->actions;
}

static __always_inline unsigned long probe_stack_floor(void)
{
	unsigned long here = current_stack_pointer, end = (unsigned long)task_stack_page(current);

	return here - end < SPARE_STACK_BYTES + PROBE_STACK_BYTES ? end + SPARE_STACK_BYTES :
								    here - PROBE_STACK_BYTES;
}

void tl_budget_start(struct tl_context *c)
{
	c->nesting = 0;
	c->walk_top = 0;
	c->time_read_at = 0;
	if (tl_is_thread(c)) {
		c->stack_floor = current_stack_pointer - THREAD_STACK_BYTES;
		grant_slice(c, tl_program.thread_actions);
		tl_thread_start_run();
	} else {
		c->stack_floor = probe_stack_floor();
		grant_slice(c, tl_program.probe_actions);
	}
}

/* One slice cannot use the time up, since a hypervisor may have suspended the CPU during it. */
static bool has_run_long(struct tl_context *c)
{
	u64 now = tl_arch_cycles(), slice = now - c->time_read_at;
	u64 limit = tl_arch_cycles_in(LONGEST_TIME_WITH_INTERRUPTS_OFF);

	if (c->time_read_at && !tl_is_thread(c))
		tl_meter_slice(c, slice, now);
	c->cycles_run = c->time_read_at ? c->cycles_run + min(slice, limit / 2) : 0;
	c->time_read_at = now;
	return c->cycles_run > limit;
}

void tl_check_time(struct tl_context *c)
{
	bool is_long = has_run_long(c);

	if (tl_is_thread(c))
		tl_thread_yield(c, is_long);
	else if (is_long && !tl_program.has_no_time_limit)
		tl_fail(c, TL_CAUSE_TIME, "the handler has kept interrupts off for a second");
}

void tl_budget_renew(struct tl_context *c)
{
	s64 left = tl_actions_left(c);

	if (left < 0 && !(tl_is_thread(c) && tl_thread_has_grace())) {
		tl_fail(c, tl_is_thread(c) ? TL_CAUSE_THREAD_ACTIONS : TL_CAUSE_ACTIONS,
			"MAXACTION exceeded");
		return;
	}
	grant_slice(c, left);
	tl_check_time(c);
}

void tl_enter_function(struct tl_context *c, bool recursive)
{
	if (recursive && ++c->nesting > tl_program.max_nesting)
		tl_fail(c, TL_CAUSE_NESTING, "MAXNESTING exceeded");
	else if (current_stack_pointer < c->stack_floor)
		tl_fail(c, TL_CAUSE_STACK, "calls nest too deeply for the kernel's stack");
	else
		tl_spend(c, 1);
}
