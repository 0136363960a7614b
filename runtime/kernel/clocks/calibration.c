// SPDX-License-Identifier: GPL-2.0-or-later
/* See calibration.h. These are the mechanisms that every session with clocks has. */
#include <linux/timekeeping.h>
#include <linux/tracepoint.h>

#include "../compat/hrtimer.h"
#include "../compat/tracing.h"
#include "../session.h"
#include "calibration.h"
#include "trials.h"

#define INTERRUPT_DELAY_NS 20000
#define INTERRUPT_PATIENCE_NS 1000000

static struct hrtimer trial_timer;

static void tracepoint_tried(void *unused, int argument)
{
	tl_note_trial_hit(TL_BY_TRACEPOINT, tl_trials.hits);
}

static enum hrtimer_restart interrupt_tried(struct hrtimer *timer)
{
	tl_note_trial_hit(TL_BY_INTERRUPT, tl_trials.hits);
	return HRTIMER_NORESTART;
}

TL_DECLARE_TRACE(tapline_calibration, TP_PROTO(int argument), TP_ARGS(argument));
DEFINE_TRACE(tapline_calibration, TP_PROTO(int argument), TP_ARGS(argument));

static noinline void pass_tracepoint(void)
{
	trace_tapline_calibration(0);
}

static void calibrate_tracepoint(void)
{
	s32 unprobed = tl_unprobed_time(pass_tracepoint, TL_SPAN_WHOLE);
	struct tracepoint *own = &__tracepoint_tapline_calibration;

	if (tracepoint_probe_register(own, tracepoint_tried, NULL))
		return;
	tl_measure_toll(TL_BY_TRACEPOINT, pass_tracepoint, TL_SPAN_WHOLE, unprobed);
	tracepoint_probe_unregister(own, tracepoint_tried, NULL);
}

/* The hit falls between two readings of the time, which are otherwise back to back. */
static void calibrate_interrupt(void)
{
	s32 unprobed = tl_unprobed_time(tl_pass_nothing, TL_SPAN_WHOLE);
	struct tl_trial_hit *hit = tl_trials.hits;

	tl_hrtimer_setup(&trial_timer, interrupt_tried, HRTIMER_MODE_REL_PINNED_HARD);
	for (u32 i = 0; i < TL_SAMPLES; i++) {
		u64 deadline = ktime_get_mono_fast_ns() + INTERRUPT_PATIENCE_NS;
		struct tl_trial trial = {};

		*hit = (struct tl_trial_hit){};
		preempt_disable();
		hrtimer_start(&trial_timer, INTERRUPT_DELAY_NS, HRTIMER_MODE_REL_PINNED_HARD);
		do {
			trial = (struct tl_trial){ trial.end, ktime_get_mono_fast_ns() };
		} while (trial.end < (READ_ONCE(hit->resumed_at) ?: deadline));
		preempt_enable();
		hrtimer_cancel(&trial_timer);
		if (trial.start)
			tl_add_trial(trial, hit, unprobed);
	}
	tl_samples_settle(&tl_trials.samples, TL_BY_INTERRUPT);
}

void tl_calibrate(void)
{
	if (!tl_has_clocks())
		return;
	tl_trials.runner = current;
	calibrate_tracepoint();
	calibrate_interrupt();
	tl_calibrate_kernel_code();
	tl_trials.runner = NULL;
}
