/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Calibrates uprobes for the clocks and the overload guard, on a calibration loop that the stager
 * runs: see report_abi.h. */
#ifndef TAPLINE_KERNEL_UPROBES_CALIBRATION_LOOP_H
#define TAPLINE_KERNEL_UPROBES_CALIBRATION_LOOP_H

#include "runtime/kernel/core/overhead.h"
#include "runtime/kernel/uprobes/breakpoints.h"

/* Serves TL_IOCTL_CALIBRATE and TL_IOCTL_CALIBRATED. */
int tl_calibration_loop_ioctl(unsigned int command, void *data);
/* In the session thread: waits until the stager has run the loop, if the script needs that. */
void tl_calibration_loop_await(void);

/* Whether @mm is the one that runs it. */
bool tl_calibration_loop_is_in(const struct mm_struct *mm);
/* In a uprobe's handler. */
void tl_calibration_loop_hit(enum tl_mechanism mechanism);

/* In a uprobe's handler. */
static inline enum tl_mechanism tl_mechanism_of_uprobe(const struct tl_breakpoint *breakpoint)
{
	return unlikely(!READ_ONCE(current->mm->uprobes_state.xol_area)) &&
			       breakpoint->instruction >= TL_USER_STEPPED ?
		       TL_BY_FIRST_STEP :
		       TL_BY_UPROBE + breakpoint->instruction;
}

#endif
