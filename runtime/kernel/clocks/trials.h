/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A trial reads the time, passes a probe, and reads it again. With the two times that the hit
 * reads, and the same trial unprobed, that gives the cost of entering and of leaving.
 */
#ifndef TAPLINE_KERNEL_CLOCKS_TRIALS_H
#define TAPLINE_KERNEL_CLOCKS_TRIALS_H

#include <linux/sched.h>

#include "samples.h"

struct tl_trial_hit {
	u64 stopped_at, resumed_at;
};

/* Of one trial: from its start to its end, or to and from the time that is read inside it. */
enum tl_trial_span {
	TL_SPAN_WHOLE,
	TL_SPAN_BEFORE,
	TL_SPAN_AFTER,
};

struct tl_trial {
	u64 start, end;
};

struct tl_trials {
	struct task_struct *runner; /* others may call the subjects too */
	struct tl_trial_hit hits[2]; /* at an entry, and at a return */
	u64 inside; /* the time between those two */
	struct tl_samples samples;
};

extern struct tl_trials tl_trials;

static __always_inline void tl_note_trial_hit(enum tl_mechanism mechanism, struct tl_trial_hit *hit)
{
	u64 stopped_at = tl_clocks_stop(mechanism);
	struct tl_trial_hit ignored, *kept = current == tl_trials.runner ? hit : &ignored;

	kept->stopped_at = stopped_at;
	WRITE_ONCE(kept->resumed_at, tl_clocks_resume());
}

/* These are for the runner. The probe of a trial is in @pass. */
s32 tl_unprobed_time(void (*pass)(void), enum tl_trial_span span);
void tl_measure_toll(enum tl_mechanism mechanism, void (*pass)(void), enum tl_trial_span span,
		     s32 unprobed);
void tl_add_trial(struct tl_trial trial, const struct tl_trial_hit *hit, s32 unprobed);
void tl_pass_nothing(void);

#endif
