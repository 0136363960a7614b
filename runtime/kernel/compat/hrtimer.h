/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Initialises a timer on CLOCK_MONOTONIC. features.c says how kernels differ. */
#ifndef TAPLINE_KERNEL_COMPAT_HRTIMER_H
#define TAPLINE_KERNEL_COMPAT_HRTIMER_H

#include <linux/hrtimer.h>

static inline void tl_hrtimer_setup(struct hrtimer *timer,
				    enum hrtimer_restart (*callback)(struct hrtimer *),
				    enum hrtimer_mode mode)
{
#ifdef TL_HAVE_HRTIMER_SETUP
	hrtimer_setup(timer, callback, CLOCK_MONOTONIC, mode);
#else
	hrtimer_init(timer, CLOCK_MONOTONIC, mode);
	timer->function = callback;
#endif
}

#endif
