// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * See course.h. From the end of one hit to the start of the next is the cost of leaving the one and
 * of entering the other. Entering is the same for all, and is taken as half the cheapest such gap.
 */
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/timekeeping.h>

#include "../clocks/samples.h"
#include "../session.h"
#include "../target.h"
#include "course.h"

#define COURSE_PATIENCE (10 * HZ)
#define COURSE_MECHANISMS (TL_MECHANISMS - TL_BY_UPROBE)

static struct {
	const struct mm_struct *mm; /* only ever compared */
	struct tl_samples gaps[COURSE_MECHANISMS];
	enum tl_mechanism last;
	u64 resumed_at;
	bool is_over;
} course;

static DECLARE_WAIT_QUEUE_HEAD(course_waiter);

bool tl_course_is_in(const struct mm_struct *mm)
{
	return mm == READ_ONCE(course.mm);
}

static int arm_course_at(unsigned long address)
{
	struct tl_breakpoint *breakpoint = tl_breakpoint_at_address(address);

	if (!breakpoint)
		return -EFAULT;
	WRITE_ONCE(breakpoint->is_on_course, true);
	return tl_breakpoint_arm(breakpoint);
}

int tl_course_arm(const struct tl_course __user *from)
{
	struct tl_course places;
	int err = 0;

	/* The guard spares a target's own code. */
	if ((!tl_has_clocks() && tl_target_pid) || course.mm)
		return -EINVAL;
	if (copy_from_user(&places, from, sizeof(places)))
		return -EFAULT;
	WRITE_ONCE(course.mm, current->mm);
	for (size_t i = 0; !err && i < ARRAY_SIZE(places.addresses); i++)
		err = arm_course_at(places.addresses[i]);
	return err;
}

void tl_course_hit(enum tl_mechanism mechanism)
{
	u64 stopped_at = tl_has_clocks() ? tl_clocks_stop(mechanism) : ktime_get_mono_fast_ns();

	if (course.resumed_at && stopped_at)
		tl_samples_add(&course.gaps[course.last - TL_BY_UPROBE], 0,
			       stopped_at - course.resumed_at);
	course.last = mechanism;
	course.resumed_at = tl_has_clocks() ? tl_clocks_resume() : ktime_get_mono_fast_ns();
}

void tl_course_finish(void)
{
	u32 entering;

	for (u32 i = 0; i < COURSE_MECHANISMS; i++)
		tl_samples_settle(&course.gaps[i], TL_BY_UPROBE + i);
	/* A stager with a shadow stack has had no breakpoints on its calls. */
	if (!tl_tolls[TL_BY_UPROBE + TL_USER_CALL].leaving) {
		tl_tolls[TL_BY_UPROBE + TL_USER_CALL] = tl_tolls[TL_BY_UPROBE + TL_USER_PUSH];
		tl_tolls[TL_BY_UPROBE + TL_USER_STEPPED_CALL] =
			tl_tolls[TL_BY_UPROBE + TL_USER_STEPPED];
	}
	/* Another tracer may have stepped the stager first. */
	if (!tl_tolls[TL_BY_FIRST_STEP].leaving)
		tl_tolls[TL_BY_FIRST_STEP] = tl_tolls[TL_BY_UPROBE + TL_USER_STEPPED];
	/* It can be timed only once. */
	tl_tolls[TL_BY_FIRST_STEP].uncertainty = tl_tolls[TL_BY_FIRST_STEP].leaving / 2;
	entering = tl_tolls[TL_BY_UPROBE + TL_USER_JUMP].leaving / 2;
	for (struct tl_toll *toll = &tl_tolls[TL_BY_UPROBE]; toll < tl_tolls + TL_MECHANISMS;
	     toll++) {
		toll->entering = min(entering, toll->leaving);
		toll->leaving -= toll->entering;
	}
	WRITE_ONCE(course.is_over, true);
	wake_up(&course_waiter);
}

void tl_course_await(void)
{
	if (tl_program.needs & TL_NEED_COURSE)
		wait_event_idle_timeout(course_waiter,
					READ_ONCE(course.is_over) || tl_session_is_abandoned(),
					COURSE_PATIENCE);
}
