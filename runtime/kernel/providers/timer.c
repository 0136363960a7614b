// SPDX-License-Identifier: GPL-2.0-or-later
/* Interval timers. A site's address is its period in nanoseconds. */
#include <linux/slab.h>

#include "../compat/hrtimer.h"
#include "../runner.h"
#include "../thread.h"

struct interval_timer {
	struct hrtimer hrtimer;
	const struct tl_site *sites[2];
	bool due; /* a threaded handler has yet to start for the last tick */
	u64 missed;
};

static struct interval_timer *timers;
static u32 timer_count;

static enum hrtimer_restart timer_expired(struct hrtimer *hrtimer)
{
	struct interval_timer *timer = container_of(hrtimer, struct interval_timer, hrtimer);
	const struct tl_site *site = timer->sites[0];

	if (!tl_session_is_running())
		return HRTIMER_NORESTART;
	if (!(site->flags & TL_SITE_THREADED))
		tl_hit(timer->sites);
	else if (xchg(&timer->due, true))
		timer->missed++;
	else
		tl_session_wake();
	timer->missed += hrtimer_forward_now(hrtimer, site->address) - 1;
	return HRTIMER_RESTART;
}

static int timer_arm(const struct tl_site_group *group)
{
	timers = kvcalloc(group->count, sizeof(*timers), GFP_KERNEL);
	if (!timers)
		return -ENOMEM;
	timer_count = group->count;
	for (u32 i = 0; i < timer_count; i++) {
		timers[i].sites[0] = &group->sites[i];
		tl_hrtimer_setup(&timers[i].hrtimer, timer_expired, HRTIMER_MODE_ABS_HARD);
	}
	return 0;
}

/* All count from one instant, so that timers whose periods divide each other stay in step. */
static void timer_enter_phase(const struct tl_site_group *group, enum tl_phase phase)
{
	ktime_t now = ktime_get();

	for (u32 i = 0; phase == TL_PHASE_RUN && i < timer_count; i++)
		hrtimer_start(&timers[i].hrtimer, ktime_add_ns(now, group->sites[i].address),
			      HRTIMER_MODE_ABS_HARD);
}

static void timer_serve(void)
{
	for (u32 i = 0; i < timer_count; i++) {
		if (xchg(&timers[i].due, false) && tl_session_allows(TL_PHASE_RUN))
			tl_thread_run(timers[i].sites[0]);
	}
}

static void timer_disarm(void)
{
	for (u32 i = 0; i < timer_count; i++) {
		hrtimer_cancel(&timers[i].hrtimer);
		tl_session_count_loss(TL_LOST_TICK, timers[i].missed);
	}
	kvfree(timers);
	timers = NULL;
	timer_count = 0;
}

const struct tl_provider tl_provider_timer = {
	.arm = timer_arm,
	.disarm = timer_disarm,
	.enter_phase = timer_enter_phase,
	.serve = timer_serve,
};
