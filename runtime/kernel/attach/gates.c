// SPDX-License-Identifier: GPL-2.0-or-later
/* Tests the conditions in the session thread, and has a worker arm and disarm their probes. */
#include <linux/jiffies.h>
#include <linux/slab.h>

#include "runtime/kernel/attach/gates.h"
#include "runtime/kernel/base/state.h"
#include "runtime/kernel/compat/workqueues.h"
#include "runtime/kernel/core/primitives.h"
#include "runtime/kernel/core/thread.h"

/*
 * However often handlers change the conditions' globals, they are tested no more often than this.
 */
#define TEST_INTERVAL DIV_ROUND_UP(HZ, 100)
#define SHUTTING_DELAY DIV_ROUND_UP(HZ, 10)

struct gate {
	bool is_closed, is_shut;
	bool disarms; /* some site, when it is shut */
	unsigned long closed_at;
};

static struct {
	struct gate *all; /* by number; 0 is for sites that have none, and stays open */
	bool is_touched;
	unsigned long tested_at;
} gates;

/* A worker does this, because in the session thread it would make timers' handlers late. */
static void refresh_providers(struct work_struct *work)
{
	TL_CALL_PROVIDERS(refresh);
}

static DECLARE_WORK(gates_refresh, refresh_providers);

int tl_gates_init(void)
{
	gates.all = kvcalloc(tl_program.gate_count + 1, sizeof(*gates.all), GFP_KERNEL);
	gates.is_touched = tl_program.gate_count;
	gates.tested_at = jiffies - TEST_INTERVAL;
	if (!gates.all)
		return -ENOMEM;
	tl_for_each_group(group) {
		if (!tl_program.gate_count || !group->provider->refresh)
			continue;
		tl_for_each_site(site, group)
			gates.all[tl_probe_of(site)->gate].disarms = true;
	}
	return 0;
}

void tl_gates_stop(void)
{
	cancel_work_sync(&gates_refresh);
}

void tl_gates_deinit(void)
{
	kvfree(gates.all);
	gates.all = NULL;
}

/* The gatekeeper locks or merges what it reads, so it sees the change that found the flag set. */
void tl_gates_touch(void)
{
	if (READ_ONCE(gates.is_touched))
		return;
	WRITE_ONCE(gates.is_touched, true);
	tl_session_wake_soon();
}

void tl_close_gate(struct tl_context *c, s64 number, s64 is_closed)
{
	struct gate *gate = &gates.all[number];

	if (gate->is_closed == !!is_closed)
		return;
	gate->is_closed = is_closed;
	gate->closed_at = jiffies;
	tl_session_wake_soon();
}

static void test_conditions(void)
{
	const struct tl_site gatekeeper = { .handler = tl_program.gatekeeper };

	/* A touch from here on must lead to another test. */
	smp_store_mb(gates.is_touched, false);
	gates.tested_at = jiffies;
	tl_thread_run(&gatekeeper);
}

/* Returns whether a closed gate has yet to be shut. @opened gets the number that need arming. */
static bool move_gates(u32 *opened)
{
	bool has_changed = false, is_waiting = false;

	*opened = 0;
	for (u32 i = 1; i <= tl_program.gate_count; i++) {
		struct gate *gate = &gates.all[i];
		bool is_shut = gate->is_closed && jiffies - gate->closed_at >= SHUTTING_DELAY;

		*opened += gate->disarms && gate->is_shut && !is_shut;
		has_changed |= is_shut != gate->is_shut;
		is_waiting |= is_shut != gate->is_closed;
		WRITE_ONCE(gate->is_shut, is_shut);
	}
	if (has_changed)
		queue_work(TL_UNBOUND_QUEUE, &gates_refresh);
	return is_waiting;
}

long tl_gates_serve(void)
{
	bool is_waiting;
	u32 opened;

	if (READ_ONCE(gates.is_touched) && jiffies - gates.tested_at >= TEST_INTERVAL)
		test_conditions();
	is_waiting = move_gates(&opened);
	if (opened)
		tl_session_count_loss(TL_LOST_WHILE_ARMING, 1);
	return is_waiting || READ_ONCE(gates.is_touched) ? TEST_INTERVAL : MAX_SCHEDULE_TIMEOUT;
}

void tl_gates_settle(void)
{
	u32 opened;

	if (!READ_ONCE(gates.is_touched) || !tl_session_is_running())
		return;
	test_conditions();
	move_gates(&opened);
	if (opened)
		flush_work(&gates_refresh);
}

bool tl_gates_are_closed(const struct tl_site *const *sites)
{
	while (*sites && gates.all[tl_probe_of(*sites)->gate].is_closed)
		sites++;
	return !*sites;
}

bool tl_gates_admit(const struct tl_site *const *sites)
{
	while (*sites && READ_ONCE(gates.all[tl_probe_of(*sites)->gate].is_shut))
		sites++;
	return *sites;
}
