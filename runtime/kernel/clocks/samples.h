/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns timings of a mechanism into its overhead. */
#ifndef TAPLINE_KERNEL_CLOCKS_SAMPLES_H
#define TAPLINE_KERNEL_CLOCKS_SAMPLES_H

#include "runtime/kernel/core/overhead.h"

#define TL_SAMPLES 99

/* A zeroed structure has no samples. */
struct tl_samples {
	u32 count;
	s32 entering[TL_SAMPLES], leaving[TL_SAMPLES], sums[TL_SAMPLES];
};

/* Samples beyond TL_SAMPLES are dropped. Any context will do. */
void tl_samples_add(struct tl_samples *samples, s64 entering, s64 leaving);
/* Sets the overhead from the samples' medians, unless there are none, and empties @samples. */
void tl_samples_settle(struct tl_samples *samples, enum tl_mechanism mechanism);
/* This sorts @values. */
s32 tl_median(s32 *values, u32 count);

#endif
