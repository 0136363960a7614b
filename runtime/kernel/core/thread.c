// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A thread handler that takes locks starts out like a probe, with interrupts off, so that probes
 * only have to wait for it. If it turns out to be long, it goes on with interrupts on, and the
 * probes that need its locks are skipped and counted: that is better than stalling every CPU.
 */
#include <linux/ktime.h>
#include <linux/slab.h>

#include "runtime/kernel/base/memory_limit.h"
#include "runtime/kernel/core/cpu_state.h"
#include "runtime/kernel/core/thread.h"

#define ACTIONS_WITH_INTERRUPTS_OFF 32768
#define OUTPUT_FLUSH_BYTES (64 * 1024)

/* With this much, a handler within ACTIONS_WITH_INTERRUPTS_OFF seldom has to sleep for more. */
#define OUTPUT_BYTES_FOR_HOLD (1024 * 1024)
#define WALK_ENTRIES_FOR_HOLD (2 * ACTIONS_WITH_INTERRUPTS_OFF)

enum thread_hold {
	HOLDS_NOTHING,
	HOLDS_ATOMICALLY,
	HOLDS_ASLEEP,
};

static struct {
	enum thread_hold hold;
	struct tl_inhibition inhibition;

	u64 runtime_at_start;
	bool is_demoted;
	void (*deferred)(void);

	char *output;
	size_t output_used, output_capacity;
	u64 open_stamp;
} thread = { .open_stamp = U64_MAX };

bool tl_thread_holds_locks(void)
{
	return READ_ONCE(thread.hold) != HOLDS_NOTHING;
}

bool tl_thread_holds_asleep(void)
{
	return READ_ONCE(thread.hold) == HOLDS_ASLEEP;
}

void tl_thread_allow_sleep(void)
{
	if (thread.hold != HOLDS_ATOMICALLY)
		return;
	WRITE_ONCE(thread.hold, HOLDS_ASLEEP);
	tl_allow_probes(&thread.inhibition);
}

/* Returns a larger copy of @old, or NULL, which leaves @old as it is. */
static void *thread_grow(void *old, size_t used, size_t size)
{
	void *new;

	/* An error must get out however short memory is. */
	if (size > tl_memory_share() || (size > OUTPUT_BYTES_FOR_HOLD && !tl_can_spare(size)) ||
	    !tl_may_sleep(&tl_thread_state->context))
		return NULL;
	tl_thread_allow_sleep();
	new = kvmalloc(size, GFP_KERNEL | __GFP_NOWARN);
	if (!new)
		return NULL;
	if (old)
		memcpy(new, old, used);
	kvfree(old);
	return new;
}

bool tl_thread_reserve_walk(struct tl_context *c, size_t count)
{
	struct tl_cpu_state *cpu_state = tl_cpu_state_of(c);
	struct tl_walk_entry *entries;

	if (count <= cpu_state->walk_capacity)
		return true;
	count += count / 4;
	entries = thread_grow(c->walk_entries, c->walk_top * sizeof(*entries),
			      count * sizeof(*entries));
	if (!entries)
		return false;
	c->walk_entries = entries;
	cpu_state->walk_capacity = count;
	return true;
}

static bool reserve_output(size_t size)
{
	char *output;

	if (size <= thread.output_capacity)
		return true;
	size = max_t(size_t, roundup_pow_of_two(size), 2 * OUTPUT_FLUSH_BYTES);
	output = thread_grow(thread.output, thread.output_used, size);
	if (!output)
		return false;
	thread.output = output;
	thread.output_capacity = size;
	return true;
}

void tl_thread_hold(struct tl_context *c)
{
	/* If these fail, so may the handler's own attempts, which report it. */
	reserve_output(OUTPUT_BYTES_FOR_HOLD);
	tl_thread_reserve_walk(c, WALK_ENTRIES_FOR_HOLD);
	tl_inhibit_probes(&thread.inhibition);
	WRITE_ONCE(thread.hold, HOLDS_ATOMICALLY);
}

void tl_thread_pause(void (*sleep)(void))
{
	tl_allow_probes(&thread.inhibition);
	sleep();
	tl_inhibit_probes(&thread.inhibition);
}

void tl_thread_release(struct tl_context *c)
{
	if (thread.hold == HOLDS_ATOMICALLY)
		tl_allow_probes(&thread.inhibition);
	WRITE_ONCE(thread.hold, HOLDS_NOTHING);
}

void tl_thread_start_run(void)
{
	thread.runtime_at_start = current->se.sum_exec_runtime;
}

bool tl_thread_has_grace(void)
{
	return READ_ONCE(current->se.sum_exec_runtime) - thread.runtime_at_start <
	       tl_program.thread_grace_ns;
}

void tl_thread_yield(struct tl_context *c, bool has_run_long)
{
	if (tl_session_is_abandoned()) {
		c->fault = TL_FAULT_LEAVE;
		return;
	}
	if (has_run_long ||
	    tl_program.thread_actions - tl_actions_left(c) > ACTIONS_WITH_INTERRUPTS_OFF)
		tl_thread_allow_sleep();
	/* At its own priority, a handler that may never end would starve all else on its CPU. */
	if (has_run_long && !thread.is_demoted) {
		thread.is_demoted = true;
		set_user_nice(current, 0);
	}
	if (thread.hold != HOLDS_ATOMICALLY)
		cond_resched();
}

static void send_output(void)
{
	tl_transport_send(&tl_thread_state->stream, thread.output, thread.output_used);
	thread.output_used = 0;
}

static void send_output_if_due(struct tl_context *c)
{
	if (thread.hold == HOLDS_NOTHING && tl_may_sleep(c) &&
	    thread.output_used >= OUTPUT_FLUSH_BYTES)
		send_output();
}

void tl_thread_prepare_output(void)
{
	send_output_if_due(&tl_thread_state->context);
	reserve_output(OUTPUT_BYTES_FOR_HOLD);
}

void *tl_thread_reserve_output(struct tl_context *c, size_t size)
{
	if (!c->stamp) {
		/* Hold the watermark back before reading the clock: see transport_watermark(). */
		smp_store_mb(thread.open_stamp, 0);
		c->stamp = ktime_get_mono_fast_ns();
		WRITE_ONCE(thread.open_stamp, c->stamp);
	}
	send_output_if_due(c);
	return reserve_output(thread.output_used + size) ? thread.output + thread.output_used :
							   NULL;
}

noinline void tl_thread_commit_output(char *end)
{
	thread.output_used = end - thread.output;
}

void tl_thread_flush(void)
{
	if (thread.open_stamp == U64_MAX)
		return;
	send_output();
	tl_thread_state->context.stamp = 0;
	/* Pairs with tl_thread_open_stamp(), which must then see the records just committed. */
	smp_store_release(&thread.open_stamp, U64_MAX);
	tl_transport_wake_reader();
}

u64 tl_thread_open_stamp(void)
{
	/* Pairs with tl_thread_flush(). */
	return smp_load_acquire(&thread.open_stamp);
}

void tl_thread_defer(void (*function)(void))
{
	thread.deferred = function;
}

static void run_for(const struct tl_site *site, struct task_struct *task)
{
	struct tl_context *c = &tl_thread_state->context;

	c->task = task;
	c->walk_top = 0;
	tl_thread_state->has_aborted = false;
	tl_run_site(c, site);
	if (thread.deferred)
		thread.deferred();
	thread.deferred = NULL;
	if (thread.is_demoted)
		set_user_nice(current, TL_THREAD_NICENESS);
	thread.is_demoted = false;
	tl_thread_flush();
	cond_resched();
}

void tl_thread_run(const struct tl_site *site)
{
	run_for(site, current);
}

void tl_thread_run_all(const struct tl_site *const *sites, struct task_struct *task)
{
	do {
		run_for(*sites++, task);
		tl_meter_thread(&tl_thread_state->context);
	} while (*sites && (tl_session_allows(TL_PHASE_RUN) ||
			    tl_session_joins(&tl_thread_state->context, *sites)));
}

void tl_thread_deinit(void)
{
	kvfree(thread.output);
	thread.output = NULL;
	thread.output_capacity = 0;
	thread.output_used = 0;
}
