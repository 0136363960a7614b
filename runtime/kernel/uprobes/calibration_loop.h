/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Calibrates uprobes for the clocks and the overload guard, on a loop that the stager runs. */
#ifndef TAPLINE_KERNEL_UPROBES_CALIBRATION_LOOP_H
#define TAPLINE_KERNEL_UPROBES_CALIBRATION_LOOP_H

#include "runtime/kernel/core/overhead.h"
#include "runtime/kernel/uprobes/breakpoints.h"

/* Serves TL_IOCTL_CALIBRATE and TL_IOCTL_CALIBRATED. */
int tl_calibration_loop_ioctl(unsigned int command, void *data);
/* In the session thread: waits until the stager has run the loop, if the script needs that. */
void tl_calibration_loop_await(void);

/* Whether @mm is the address space that runs the loop. */
bool tl_calibration_loop_is_in(const struct mm_struct *mm);
/* A uprobe's handler calls this for a hit in the loop. */
void tl_calibration_loop_hit(enum tl_mechanism mechanism);

/* This is for a uprobe's handler. */
static inline enum tl_mechanism tl_mechanism_of_uprobe(const struct tl_breakpoint *breakpoint)
{
	return unlikely(!READ_ONCE(current->mm->uprobes_state.xol_area)) &&
			       breakpoint->instruction >= TL_USER_STEPPED ?
		       TL_BY_FIRST_STEP :
		       TL_BY_UPROBE + breakpoint->instruction;
}

#endif
