// SPDX-License-Identifier: GPL-2.0-or-later
/* Takes timed samples of a function, with and without a probe in it. */
#include <linux/ktime.h>

#include "runtime/kernel/clocks/sampling.h"

struct tl_sampling tl_sampling;

static noinline struct tl_sample run_sample(void (*pass)(void), enum tl_sample_span span)
{
	struct tl_sample sample;

	memset(tl_sampling.hits, 0, sizeof(tl_sampling.hits));
	sample.start = ktime_get_mono_fast_ns();
	pass();
	sample.end = ktime_get_mono_fast_ns();
	if (span != TL_SPAN_WHOLE)
		*(span == TL_SPAN_BEFORE ? &sample.end : &sample.start) = tl_sampling.inside;
	return sample;
}

s32 tl_unprobed_time(void (*pass)(void), enum tl_sample_span span)
{
	s32 *times = tl_sampling.samples.sums;

	for (u32 i = 0; i < TL_SAMPLES; i++) {
		struct tl_sample sample = run_sample(pass, span);

		times[i] = min_t(u64, sample.end - sample.start, S32_MAX);
	}
	return tl_median(times, TL_SAMPLES);
}

void tl_take_sample(struct tl_sample sample, const struct tl_sampled_hit *hit, s32 unprobed)
{
	if (hit->stopped_at && hit->resumed_at)
		tl_samples_add(&tl_sampling.samples, hit->stopped_at - sample.start - unprobed / 2,
			       sample.end - hit->resumed_at - (unprobed - unprobed / 2));
}

void tl_measure_overhead(enum tl_mechanism mechanism, void (*pass)(void), enum tl_sample_span span,
			 s32 unprobed)
{
	for (u32 i = 0; i < TL_SAMPLES; i++)
		tl_take_sample(run_sample(pass, span), &tl_sampling.hits[span == TL_SPAN_AFTER],
			       unprobed);
	tl_samples_settle(&tl_sampling.samples, mechanism);
}

noinline void tl_pass_nothing(void)
{
	barrier();
}
