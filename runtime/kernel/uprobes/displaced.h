/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Calls whose place on the stack has been taken. Such a call was abandoned by an exception or a
 * longjmp(), or has returned unseen, or belongs to a coroutine whose stack has been copied aside
 * while others use the memory. The last kind comes back, so all are kept for a while, and a return
 * goes to the call with the likest identity.
 *
 * A process's unwinders are probed before any of its calls is followed. One that is given up is
 * counted as a loss, unless an unwinder ran between its entry and its displacement.
 */
#ifndef TAPLINE_KERNEL_UPROBES_DISPLACED_H
#define TAPLINE_KERNEL_UPROBES_DISPLACED_H

#include "runtime/kernel/uprobes/call_records.h"

/* These three need the process's lock. tl_displace() takes over a level that is in no tree. */
void tl_displace(struct tl_displaced_levels *displaced, struct tl_stack_level *level);
void tl_add_displaced(struct tl_displaced_levels *displaced, struct tl_stack_level *level);
/*
 * Returns the level that is being left with the identity @now, or NULL. @top is the level that has
 * that place and return address, or NULL. It is displaced unless it is the result.
 */
struct tl_stack_level *tl_choose_level(struct tl_displaced_levels *displaced,
				       struct tl_stack_level *top,
				       const struct tl_call_identity *now);

/* Call this when the process or the session ends. */
void tl_displaced_deinit(struct tl_displaced_levels *displaced);

#endif
