/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A sample reads the time, passes a probe, and reads it again. With the two times that the hit
 * reads, and the same sample unprobed, that gives the cost of entering and of leaving.
 */
#ifndef TAPLINE_KERNEL_CLOCKS_SAMPLING_H
#define TAPLINE_KERNEL_CLOCKS_SAMPLING_H

#include <linux/sched.h>

#include "runtime/kernel/clocks/samples.h"

struct tl_sampled_hit {
	u64 stopped_at, resumed_at;
};

/* A sample is timed from its start to its end, or to or from the time that is read inside it. */
enum tl_sample_span {
	TL_SPAN_WHOLE,
	TL_SPAN_BEFORE,
	TL_SPAN_AFTER,
};

struct tl_sample {
	u64 start, end;
};

struct tl_sampling {
	struct task_struct *sampler; /* others may call the sampled functions too */
	struct tl_sampled_hit hits[2]; /* at an entry, and at a return */
	u64 inside; /* the time between those two */
	struct tl_samples samples;
};

extern struct tl_sampling tl_sampling;

static __always_inline void tl_note_sampled_hit(enum tl_mechanism mechanism,
						struct tl_sampled_hit *hit)
{
	u64 stopped_at = tl_clocks_stop(mechanism);
	struct tl_sampled_hit ignored, *kept = current == tl_sampling.sampler ? hit : &ignored;

	kept->stopped_at = stopped_at;
	WRITE_ONCE(kept->resumed_at, tl_clocks_resume());
}

/* Only the sampler calls these. @pass is the function that holds the probe. */
s32 tl_unprobed_time(void (*pass)(void), enum tl_sample_span span);
void tl_measure_overhead(enum tl_mechanism mechanism, void (*pass)(void), enum tl_sample_span span,
			 s32 unprobed);
void tl_take_sample(struct tl_sample sample, const struct tl_sampled_hit *hit, s32 unprobed);
void tl_pass_nothing(void);

#endif
