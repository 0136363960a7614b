/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The state of the session, which any layer may read or end. session.c drives it through these
 * states, in order: TL_IDLE, TL_STARTING, TL_RUNNING, TL_STOPPING and TL_FINISHED.
 */
#ifndef TAPLINE_KERNEL_BASE_STATE_H
#define TAPLINE_KERNEL_BASE_STATE_H

#include <linux/sched.h>

#include "runtime/kernel/base/provider.h"

extern u32 tl_state;

/* The functions in this group may be called from any context. */
static __always_inline bool tl_session_is_running(void)
{
	return READ_ONCE(tl_state) == TL_RUNNING;
}

/* Once this returns TL_FINISHED, all of the session's records are visible to the caller. */
enum tl_state tl_session_state(void);
/* Returns when the begin handlers ended, or 0 until they have. No probe's record is older. */
u64 tl_session_admitted_at(void);
bool tl_session_is_thread(const struct task_struct *task);
/* Whether the stager has gone, so that nothing more is worth running or waiting for. */
bool tl_session_is_abandoned(void);
bool tl_session_is_curtailed(void);

void tl_session_stop(void);
/* Stops for an error after which end handlers still run. Returns false if it is not the first. */
bool tl_session_curtail(void);
/* Has an interrupt wake the session thread. */
void tl_session_wake_soon(void);
/* Counts a loss that happens outside handlers. A handler uses tl_count_loss(). */
void tl_session_count_loss(enum tl_loss cause, u64 count);
u64 tl_session_losses_outside_handlers(enum tl_loss cause);

/* Wakes the session thread at once, which a probe handler must not do. */
void tl_session_wake(void);

/* The remaining functions are for session.c alone. */
void tl_state_start(struct task_struct *thread);
/* Lets probes run their handlers. Returns false if the session has already stopped. */
bool tl_state_admit_hits(bool is_armed);
/* Sleeps until the session thread is woken, for at most @timeout jiffies. */
void tl_state_await_work(long timeout);
void tl_state_finish(void);
void tl_state_abandon(void);
void tl_state_deinit(void);

#endif
