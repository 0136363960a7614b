// SPDX-License-Identifier: GPL-2.0-or-later
/* See trials.h. */
#include <linux/timekeeping.h>

#include "trials.h"

struct tl_trials tl_trials;

static noinline struct tl_trial run_trial(void (*pass)(void), enum tl_trial_span span)
{
	struct tl_trial trial;

	memset(tl_trials.hits, 0, sizeof(tl_trials.hits));
	trial.start = ktime_get_mono_fast_ns();
	pass();
	trial.end = ktime_get_mono_fast_ns();
	if (span != TL_SPAN_WHOLE)
		*(span == TL_SPAN_BEFORE ? &trial.end : &trial.start) = tl_trials.inside;
	return trial;
}

s32 tl_unprobed_time(void (*pass)(void), enum tl_trial_span span)
{
	s32 *times = tl_trials.samples.sums;

	for (u32 i = 0; i < TL_SAMPLES; i++) {
		struct tl_trial trial = run_trial(pass, span);

		times[i] = min_t(u64, trial.end - trial.start, S32_MAX);
	}
	return tl_median(times, TL_SAMPLES);
}

void tl_add_trial(struct tl_trial trial, const struct tl_trial_hit *hit, s32 unprobed)
{
	if (hit->stopped_at && hit->resumed_at)
		tl_samples_add(&tl_trials.samples, hit->stopped_at - trial.start - unprobed / 2,
			       trial.end - hit->resumed_at - (unprobed - unprobed / 2));
}

void tl_measure_toll(enum tl_mechanism mechanism, void (*pass)(void), enum tl_trial_span span,
		     s32 unprobed)
{
	for (u32 i = 0; i < TL_SAMPLES; i++)
		tl_add_trial(run_trial(pass, span), &tl_trials.hits[span == TL_SPAN_AFTER],
			     unprobed);
	tl_samples_settle(&tl_trials.samples, mechanism);
}

noinline void tl_pass_nothing(void)
{
	barrier();
}
