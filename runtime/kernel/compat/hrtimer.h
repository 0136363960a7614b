/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Linux 6.13 added hrtimer_setup(), which takes the callback, and 6.15 removed hrtimer_init(). */
#ifndef TAPLINE_COMPAT_HRTIMER_H
#define TAPLINE_COMPAT_HRTIMER_H

#include <linux/hrtimer.h>

static inline void tl_hrtimer_setup(struct hrtimer *timer,
				    enum hrtimer_restart (*callback)(struct hrtimer *),
				    enum hrtimer_mode mode)
{
#ifdef EXPORTS_hrtimer_setup
	hrtimer_setup(timer, callback, CLOCK_MONOTONIC, mode);
#else
	hrtimer_init(timer, CLOCK_MONOTONIC, mode);
	timer->function = callback;
#endif
}

#endif
