/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A call that has gone without a return is displaced when its place on the stack is used again.
 * Some places never are, so these look at the stacks for such calls.
 */
#ifndef TAPLINE_KERNEL_UPROBES_SWEEPS_H
#define TAPLINE_KERNEL_UPROBES_SWEEPS_H

#include "runtime/kernel/uprobes/call_records.h"

#define TL_FEWEST_LEVELS_SWEPT 1024

/* Both functions take the current process. This one may sleep, and sets when it is next due. */
void tl_sweep_levels(struct tl_calling_process *process);
/* Call this as the current thread exits or execs. The calls that it is still in are no loss. */
void tl_sweep_ending_thread(struct tl_calling_process *process);

#endif
