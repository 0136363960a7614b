// SPDX-License-Identifier: GPL-2.0-or-later
/* The state of the session, and the queue on which its thread waits for work. */
#include <linux/ktime.h>
#include <linux/swait.h>

#include "runtime/kernel/base/irq_work.h"
#include "runtime/kernel/base/state.h"

u32 tl_state __read_mostly;

static struct {
	const struct task_struct *thread;
	bool has_work, is_abandoned, is_curtailed;
	u64 admitted_at;
	atomic64_t lost[TL_LOSS_CAUSES];
} session;

/* Under PREEMPT_RT, a timer or a tracepoint could not wake an ordinary queue. */
static DECLARE_SWAIT_QUEUE_HEAD(session_waiter);

void tl_session_wake(void)
{
	WRITE_ONCE(session.has_work, true);
	swake_up_one(&session_waiter);
}

static void wake_from_irq_work(struct irq_work *work)
{
	tl_session_wake();
}

static TL_DEFINE_IRQ_WORK(session_irq_work, wake_from_irq_work);

void tl_session_wake_soon(void)
{
	tl_irq_work_queue(&session_irq_work);
}

void tl_state_await_work(long timeout)
{
	swait_event_idle_timeout_exclusive(session_waiter, READ_ONCE(session.has_work), timeout);
	/* A wake from here on must lead to another turn. */
	smp_store_mb(session.has_work, false);
}

enum tl_state tl_session_state(void)
{
	/* Pairs with tl_state_finish(). */
	return smp_load_acquire(&tl_state);
}

u64 tl_session_admitted_at(void)
{
	return READ_ONCE(session.admitted_at);
}

bool tl_session_is_thread(const struct task_struct *task)
{
	return task == session.thread;
}

bool tl_session_is_abandoned(void)
{
	return READ_ONCE(session.is_abandoned);
}

bool tl_session_is_curtailed(void)
{
	return READ_ONCE(session.is_curtailed);
}

void tl_session_stop(void)
{
	if (cmpxchg(&tl_state, TL_STARTING, TL_STOPPING) == TL_STARTING ||
	    cmpxchg(&tl_state, TL_RUNNING, TL_STOPPING) == TL_RUNNING)
		tl_session_wake_soon();
}

bool tl_session_curtail(void)
{
	bool is_first = !xchg(&session.is_curtailed, true);

	tl_session_stop();
	return is_first;
}

void tl_session_count_loss(enum tl_loss cause, u64 count)
{
	atomic64_add(count, &session.lost[cause]);
}

u64 tl_session_losses_outside_handlers(enum tl_loss cause)
{
	return atomic64_read(&session.lost[cause]);
}

void tl_state_start(struct task_struct *thread)
{
	session.thread = thread;
	WRITE_ONCE(tl_state, TL_STARTING);
}

bool tl_state_admit_hits(bool is_armed)
{
	WRITE_ONCE(session.admitted_at, ktime_get_mono_fast_ns());
	return is_armed && cmpxchg(&tl_state, TL_STARTING, TL_RUNNING) == TL_STARTING;
}

void tl_state_finish(void)
{
	/* Pairs with tl_session_state(). */
	smp_store_release(&tl_state, TL_FINISHED);
}

void tl_state_abandon(void)
{
	WRITE_ONCE(session.is_abandoned, true);
	tl_session_stop();
}

void tl_state_deinit(void)
{
	tl_irq_work_sync(&session_irq_work);
}
