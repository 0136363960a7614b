// SPDX-License-Identifier: GPL-2.0-or-later
/* Calibrates tracepoints and interrupts, which every session with clocks uses. */
#include <linux/ktime.h>
#include <linux/tracepoint.h>

#include "runtime/kernel/base/state.h"
#include "runtime/kernel/clocks/calibration.h"
#include "runtime/kernel/clocks/sampling.h"
#include "runtime/kernel/compat/hrtimer.h"
#include "runtime/kernel/compat/tracing.h"

#define INTERRUPT_DELAY_NS 20000
#define INTERRUPT_TIMEOUT_NS 1000000

static struct hrtimer sample_timer;

static void tracepoint_sampled(void *unused, int argument)
{
	tl_note_sampled_hit(TL_BY_TRACEPOINT, tl_sampling.hits);
}

static enum hrtimer_restart interrupt_sampled(struct hrtimer *timer)
{
	tl_note_sampled_hit(TL_BY_INTERRUPT, tl_sampling.hits);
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

	if (tracepoint_probe_register(own, tracepoint_sampled, NULL))
		return;
	tl_measure_overhead(TL_BY_TRACEPOINT, pass_tracepoint, TL_SPAN_WHOLE, unprobed);
	tracepoint_probe_unregister(own, tracepoint_sampled, NULL);
}

/* The hit falls between two readings of the time, which are otherwise back to back. */
static void calibrate_interrupt(void)
{
	s32 unprobed = tl_unprobed_time(tl_pass_nothing, TL_SPAN_WHOLE);
	struct tl_sampled_hit *hit = tl_sampling.hits;

	tl_hrtimer_setup(&sample_timer, interrupt_sampled, HRTIMER_MODE_REL_PINNED_HARD);
	for (u32 i = 0; i < TL_SAMPLES; i++) {
		u64 deadline = ktime_get_mono_fast_ns() + INTERRUPT_TIMEOUT_NS;
		struct tl_sample sample = {};

		*hit = (struct tl_sampled_hit){};
		preempt_disable();
		hrtimer_start(&sample_timer, INTERRUPT_DELAY_NS, HRTIMER_MODE_REL_PINNED_HARD);
		do {
			sample = (struct tl_sample){ .start = sample.end,
						     .end = ktime_get_mono_fast_ns() };
		} while (sample.end < (READ_ONCE(hit->resumed_at) ?: deadline));
		preempt_enable();
		hrtimer_cancel(&sample_timer);
		if (sample.start)
			tl_take_sample(sample, hit, unprobed);
	}
	tl_samples_settle(&tl_sampling.samples, TL_BY_INTERRUPT);
}

void tl_calibrate(void)
{
	tl_sampling.sampler = current;
	if (tl_has_clocks()) {
		calibrate_tracepoint();
		calibrate_interrupt();
	}
	TL_CALL_PROVIDERS(calibrate);
	tl_sampling.sampler = NULL;
}
