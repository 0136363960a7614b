// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Times the gaps between the loop's hits. A gap is the cost of leaving one hit and of entering the
 * next. Entering costs the same for all, and is taken as half the cheapest gap.
 */
#include <linux/ktime.h>
#include <linux/mm.h>
#include <linux/slab.h>

#include "runtime/kernel/base/state.h"
#include "runtime/kernel/base/target.h"
#include "runtime/kernel/clocks/samples.h"
#include "runtime/kernel/uprobes/calibration_loop.h"

#define CALIBRATION_LOOP_TIMEOUT (10 * HZ)
#define LOOP_MECHANISMS (TL_MECHANISMS - TL_BY_UPROBE)

static struct {
	const struct mm_struct *mm; /* only ever compared */
	struct tl_samples gaps[LOOP_MECHANISMS];
	enum tl_mechanism last;
	u64 resumed_at;
	bool is_over;
} loop;

static DECLARE_WAIT_QUEUE_HEAD(loop_waiter);

bool tl_calibration_loop_is_in(const struct mm_struct *mm)
{
	return mm == READ_ONCE(loop.mm);
}

static int arm_loop_at(unsigned long address)
{
	struct tl_breakpoint *breakpoint = tl_breakpoint_at_address(address);

	if (!breakpoint)
		return -EFAULT;
	WRITE_ONCE(breakpoint->is_in_calibration_loop, true);
	return tl_breakpoint_arm(breakpoint);
}

static int arm_loop(const struct tl_calibration_loop *stager_loop)
{
	int err = 0;

	/* The overload guard spares a target's own code, so it needs no calibration then. */
	if ((!tl_has_clocks() && tl_target_pid) || loop.mm)
		return -EINVAL;
	WRITE_ONCE(loop.mm, current->mm);
	for (size_t i = 0; !err && i < ARRAY_SIZE(stager_loop->addresses); i++)
		err = arm_loop_at(stager_loop->addresses[i]);
	return err;
}

void tl_calibration_loop_hit(enum tl_mechanism mechanism)
{
	u64 stopped_at = tl_has_clocks() ? tl_clocks_stop(mechanism) : ktime_get_mono_fast_ns();

	if (loop.resumed_at && stopped_at)
		tl_samples_add(&loop.gaps[loop.last - TL_BY_UPROBE], 0,
			       stopped_at - loop.resumed_at);
	loop.last = mechanism;
	loop.resumed_at = tl_has_clocks() ? tl_clocks_resume() : ktime_get_mono_fast_ns();
}

static void finish_loop(void)
{
	u32 entering;

	for (u32 i = 0; i < LOOP_MECHANISMS; i++)
		tl_samples_settle(&loop.gaps[i], TL_BY_UPROBE + i);
	/* A stager with a shadow stack has had no breakpoints on its calls. */
	for (u32 i = 0; i < TL_USER_INSTRUCTIONS; i++) {
		if (!tl_overheads[TL_BY_UPROBE + i].leaving)
			tl_overheads[TL_BY_UPROBE + i] =
				tl_overheads[TL_BY_UPROBE + tl_arch_without_call(i)];
	}
	/* Another tracer may have stepped the stager first. */
	if (!tl_overheads[TL_BY_FIRST_STEP].leaving)
		tl_overheads[TL_BY_FIRST_STEP] = tl_overheads[TL_BY_UPROBE + TL_USER_STEPPED];
	/* A process's first step can be timed only once. */
	tl_overheads[TL_BY_FIRST_STEP].uncertainty = tl_overheads[TL_BY_FIRST_STEP].leaving / 2;
	entering = tl_overheads[TL_BY_UPROBE + TL_USER_JUMP].leaving / 2;
	for (struct tl_overhead *overhead = &tl_overheads[TL_BY_UPROBE];
	     overhead < tl_overheads + TL_MECHANISMS; overhead++) {
		overhead->entering = min(entering, overhead->leaving);
		overhead->leaving -= overhead->entering;
	}
	WRITE_ONCE(loop.is_over, true);
	wake_up(&loop_waiter);
}

int tl_calibration_loop_ioctl(unsigned int command, void *data)
{
	switch (command) {
	case TL_IOCTL_CALIBRATE:
		return arm_loop(data);
	case TL_IOCTL_CALIBRATED:
		finish_loop();
		return 0;
	default:
		return -ENOTTY;
	}
}

void tl_calibration_loop_await(void)
{
	if (tl_program.needs & TL_NEED_CALIBRATION_LOOP)
		wait_event_idle_timeout(loop_waiter,
					READ_ONCE(loop.is_over) || tl_session_is_abandoned(),
					CALIBRATION_LOOP_TIMEOUT);
}
