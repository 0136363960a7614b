/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Calibrates uprobes for the clocks and the overload guard, on a course that the stager runs: see
 * report_abi.h. */
#ifndef TAPLINE_KERNEL_USER_COURSE_H
#define TAPLINE_KERNEL_USER_COURSE_H

#include "../tolls.h"
#include "breakpoints.h"

/* TL_IOCTL_COURSE and TL_IOCTL_COURSE_RUN. */
int tl_course_arm(const struct tl_course __user *from);
void tl_course_finish(void);
/* Session thread. Returns at once if the script has no uprobes. */
void tl_course_await(void);

/* Whether @mm is the one that runs it. */
bool tl_course_is_in(const struct mm_struct *mm);
/* In a uprobe's handler. */
void tl_course_hit(enum tl_mechanism mechanism);

/* In a uprobe's handler. */
static inline enum tl_mechanism tl_mechanism_of_uprobe(const struct tl_breakpoint *breakpoint)
{
	return unlikely(!READ_ONCE(current->mm->uprobes_state.xol_area)) &&
			       breakpoint->instruction >= TL_USER_STEPPED ?
		       TL_BY_FIRST_STEP :
		       TL_BY_UPROBE + breakpoint->instruction;
}

#endif
