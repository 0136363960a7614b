// SPDX-License-Identifier: GPL-2.0-or-later
/* Charges timed hits to their CPU, and ends the session when a CPU stays overloaded. */
#include <linux/hash.h>
#include <linux/ktime.h>

#include "runtime/kernel/base/target.h"
#include "runtime/kernel/core/cpu_state.h"
#include "runtime/kernel/core/hit_cost.h"

/* One interval would do, but a hypervisor may suspend the CPU in the middle of a timed hit. */
#define OVERLOADED_INTERVALS 3
/* Since a hypervisor can stretch a timed hit, it stands for at most this part of an interval. */
#define INTERVAL_PARTS_PER_GUESS 8

#define CYCLES_BETWEEN_TIMED_HITS (1 << 18)

static struct {
	const struct tl_site *site;
	u32 percent;
} overload;

static void vote_for_suspect(struct tl_meter *meter, const struct tl_site *site, u64 cycles)
{
	if (meter->suspect && tl_probe_of(meter->suspect)->point == tl_probe_of(site)->point) {
		meter->suspect_lead += cycles;
	} else if (meter->suspect && meter->suspect_lead >= cycles) {
		meter->suspect_lead -= cycles;
	} else {
		meter->suspect = site;
		meter->suspect_lead = cycles - meter->suspect_lead;
	}
}

static void close_interval(struct tl_meter *meter, u64 now)
{
	u32 percent = min_t(u64, 100 * meter->spent / (now - meter->interval_started), 100);

	meter->interval_started = now;
	meter->spent = 0;
	if (percent <= tl_program.overload_percent) {
		meter->overloaded_intervals = 0;
		meter->suspect_lead = 0;
	} else if (++meter->overloaded_intervals >= OVERLOADED_INTERVALS &&
		   tl_session_is_running() && tl_session_curtail()) {
		overload.site = meter->suspect;
		overload.percent = percent;
	}
}

/* A hit in the target's own code slows the target alone, which is what its user has asked for. */
static void charge_meter(struct tl_context *c, u64 cycles, u64 now)
{
	struct tl_meter *meter = &tl_cpu_state_of(c)->meter;

	if (c->site->flags & TL_SITE_IN_PROGRAM && tl_target_pid)
		return;
	vote_for_suspect(meter, c->site, cycles);
	meter->spent += cycles;
	if (now - meter->interval_started >= tl_program.overload_interval)
		close_interval(meter, now);
}

/* The stride varies, so that it does not keep in step with a pattern of hits. */
static u32 next_stride(u32 stride, u64 elapsed, u64 now)
{
	u32 most = min_t(u64, (u64)stride * CYCLES_BETWEEN_TIMED_HITS / (elapsed | 1),
			 TL_BUSY_COUNT_DUE);

	return max(most, 1U) - (most * hash_64(now, 8) >> 9);
}

noinline void tl_meter_hit(struct tl_context *c)
{
	struct tl_meter *meter = &tl_cpu_state_of(c)->meter;
	u64 now = tl_arch_cycles(), elapsed = now - meter->last_timed;
	u64 most = max(elapsed, tl_program.overload_interval / INTERVAL_PARTS_PER_GUESS);

	/* A hit that only looked for a handler leaves the site of the one before, if any. */
	if (c->site)
		charge_meter(c,
			     min((now - meter->hit_started + tl_hit_cost(c)) * meter->stride, most),
			     now);
	meter->last_timed = now;
	meter->stride = next_stride(meter->stride, elapsed, now);
	barrier();
	WRITE_ONCE(c->busy_count, TL_BUSY_COUNT_DUE + 1 - meter->stride);
}

void tl_meter_slice(struct tl_context *c, u64 cycles, u64 now)
{
	tl_cpu_state_of(c)->meter.hit_started += cycles;
	charge_meter(c, cycles, now);
}

/* The thread may sleep, and move between CPUs whose cycle counters disagree. */
void tl_meter_thread(struct tl_context *c)
{
	struct tl_meter *meter = &tl_cpu_state_of(c)->meter;
	u64 used = tl_arch_cycles_in(READ_ONCE(current->se.sum_exec_runtime));

	charge_meter(c, used - meter->last_timed, tl_arch_cycles_in(ktime_get_mono_fast_ns()));
	meter->last_timed = used;
}

void tl_meter_suspend(struct tl_context *c)
{
	tl_cpu_state_of(c)->meter.stride = 1;
	barrier();
	WRITE_ONCE(c->busy_count, TL_BUSY_COUNT_DUE);
}

void tl_meter_resume(struct tl_context *c)
{
	WRITE_ONCE(c->busy_count, TL_BUSY_COUNT_HELD);
	barrier();
	tl_cpu_state_of(c)->meter.stride = 1;
}

void tl_overload_report(struct tl_context *c)
{
	if (!overload.site)
		return;
	snprintf(c->fault_message, TL_MESSAGE_BYTES,
		 "probe overhead exceeded threshold: probes took %u%% of a CPU", overload.percent);
	tl_session_send_error(c, overload.site, TL_CAUSE_OVERLOAD);
}
