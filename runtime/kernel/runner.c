// SPDX-License-Identifier: GPL-2.0-or-later
/* Makes the contexts, and handles the faults raised in them. */
#include <linux/slab.h>
#include <linux/topology.h>

#include "allowance.h"
#include "match.h"
#include "runner.h"
#include "thread.h"
#include "timing.h"
#include "walk.h"

/* A probe handler never lists more rows than it has actions, and sorting needs four times that. */
#define WALK_ENTRIES_PER_ACTION 8
#define MOST_ROWS_LISTED_BY_PROBE 16384

DEFINE_PER_CPU(struct tl_runner *, tl_cpu_runner);
struct tl_runner *tl_thread_runner;

static void runner_destroy(struct tl_runner *runner)
{
	if (!runner)
		return;
	if (!tl_is_thread(&runner->context))
		kvfree(runner->context.shards[0]);
	kvfree(runner->context.walk_entries);
	kvfree(runner->context.timings);
	kvfree(runner->context.match);
	kvfree(runner->context.fault_message);
	kvfree(runner->context.frame);
	kfree(runner);
}

/* Sizes are powers of two so that kmalloc aligns them, and no two CPUs share a cache line. */
static void *allocate_for_node(size_t size, int node)
{
	size = max_t(size_t, size, L1_CACHE_BYTES);
	if (size < PAGE_SIZE)
		size = roundup_pow_of_two(size);
	return tl_can_spare(size) ? kvzalloc_node(size, GFP_KERNEL | __GFP_NOWARN, node) : NULL;
}

static int runner_create(enum tl_lock_state mark, int node, struct tl_runner **result)
{
	struct tl_runner *runner = kzalloc_node(sizeof(*runner), GFP_KERNEL, node);
	struct tl_context *c;

	if (!runner)
		return -ENOMEM;
	*result = runner;
	c = &runner->context;
	prandom_seed_state(&runner->random, get_random_u64());
	c->turnstile = TL_TURNSTILE_DUE;
	c->lock_mark = mark;
	c->frame = allocate_for_node(tl_program.frame_size, node);
	c->fault_message = allocate_for_node(TL_MESSAGE_BYTES, node);
	c->match = allocate_for_node(tl_match_bytes(), node);
	c->timings = allocate_for_node(tl_timing_bytes(), node);
	return c->frame && c->fault_message && c->match && c->timings ? 0 : -ENOMEM;
}

static int cpu_runner_create(int cpu)
{
	struct tl_runner **slot = per_cpu_ptr(&tl_cpu_runner, cpu);
	size_t shard_size = L1_CACHE_ALIGN(tl_program.shard_size);
	int node = cpu_to_node(cpu);
	struct tl_context *c;
	int err = runner_create(TL_LOCKED_BY_PROBE, node, slot);

	if (err)
		return err;
	c = &(*slot)->context;
	c->shards[0] = allocate_for_node(2 * shard_size, node);
	if (!c->shards[0])
		return -ENOMEM;
	c->shards[1] = c->shards[0] + shard_size;
	if (!tl_program.probes_walk)
		return 0;
	(*slot)->walk_capacity =
		WALK_ENTRIES_PER_ACTION *
		clamp_t(s64, tl_program.probe_actions + 1, 64, MOST_ROWS_LISTED_BY_PROBE);
	c->walk_entries =
		allocate_for_node((*slot)->walk_capacity * sizeof(*c->walk_entries), node);
	return c->walk_entries ? 0 : -ENOMEM;
}

int tl_runners_create(void)
{
	int cpu, err = runner_create(TL_LOCKED_BY_THREAD, NUMA_NO_NODE, &tl_thread_runner);

	if (err)
		return err;
	tl_thread_runner->context.shards[0] = tl_program.master_shard;
	tl_thread_runner->context.shards[1] = tl_program.master_shard;
	for_each_possible_cpu(cpu) {
		err = cpu_runner_create(cpu);
		if (err)
			return err;
	}
	return 0;
}

void tl_runners_destroy(void)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		runner_destroy(per_cpu(tl_cpu_runner, cpu));
		per_cpu(tl_cpu_runner, cpu) = NULL;
	}
	runner_destroy(tl_thread_runner);
	tl_thread_runner = NULL;
}

u64 tl_runners_losses(enum tl_loss cause)
{
	u64 total = READ_ONCE(tl_thread_runner->lost[cause]);
	int cpu;

	for_each_possible_cpu(cpu)
		total += READ_ONCE(per_cpu(tl_cpu_runner, cpu)->lost[cause]);
	return total;
}

noinline void tl_run_others(struct tl_context *c, const struct tl_site *const *sites)
{
	for (; *sites && (tl_session_is_running() || tl_session_joins(c, *sites)); sites++) {
		c->site = *sites;
		c->site->handler(c);
	}
}

void tl_quiet_begin(struct tl_quiet *quiet)
{
	struct tl_context *c;

	local_irq_save(quiet->flags);
	c = &raw_cpu_read(tl_cpu_runner)->context;
	quiet->turnstile = READ_ONCE(c->turnstile);
	WRITE_ONCE(c->turnstile, TL_TURNSTILE_BUSY);
	barrier();
}

void tl_quiet_end(const struct tl_quiet *quiet)
{
	barrier();
	WRITE_ONCE(raw_cpu_read(tl_cpu_runner)->context.turnstile, quiet->turnstile);
	local_irq_restore(quiet->flags);
}

void tl_fail(struct tl_context *c, enum tl_cause cause, const char *format, ...)
{
	bool over_budget = cause == TL_CAUSE_ACTIONS || cause == TL_CAUSE_THREAD_ACTIONS ||
			   cause == TL_CAUSE_TIME;
	va_list args;

	if (c->fault)
		return;
	c->fault = over_budget ? TL_FAULT_FATAL : TL_FAULT_ERROR;
	c->fault_cause = cause;
	c->fault_place = 0;
	va_start(args, format);
	vsnprintf(c->fault_message, TL_MESSAGE_BYTES - sizeof(u64), format, args);
	va_end(args);
}

struct tl_string tl_catch(struct tl_context *c, char *buffer)
{
	size_t length = strnlen(c->fault_message, tl_program.max_string);

	c->fault = TL_FAULT_NONE;
	memcpy(buffer, c->fault_message, length);
	return tl_seal(buffer, length);
}

void tl_handler_failed(struct tl_context *c)
{
	if (c->fault != TL_FAULT_LEAVE)
		tl_session_fail(c);
	c->fault = TL_FAULT_NONE;
}
