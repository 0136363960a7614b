// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The life of a session. Probes are armed first and admitted later, so that begin handlers run
 * alone; they are disarmed before the end handlers for the same reason.
 */
#include <linux/irq_work.h>
#include <linux/kthread.h>
#include <linux/smp.h>
#include <linux/timekeeping.h>

#include "globals.h"
#include "output.h"
#include "runner.h"
#include "thread.h"

#define for_each_group(group)                                       \
	for (const struct tl_site_group *group = tl_program.groups; \
	     group < tl_program.groups + tl_program.group_count; group++)

u32 tl_state __read_mostly;

/* An error waits here until the thread can send it: as a handler's own record, it could be dropped.
 */
struct pending_error {
	const struct tl_site *site; /* may be NULL */
	u32 cause, place;
	char *message; /* NULL if there is no error */
};

static struct {
	struct task_struct *thread;
	bool has_work;
	bool abandoned;
	bool thread_exited; /* a thread handler called exit() */
	bool unarmed; /* the kernel refused a whole probe point */
	atomic_t errors;
	u64 admitted_at;
	struct pending_error probe_error, thread_error;
} session;

static DECLARE_WAIT_QUEUE_HEAD(session_waiter);

void tl_session_wake(void)
{
	WRITE_ONCE(session.has_work, true);
	wake_up(&session_waiter);
}

static void wake_from_irq_work(struct irq_work *work)
{
	tl_session_wake();
}

static DEFINE_IRQ_WORK(session_wake_work, wake_from_irq_work);

enum tl_state tl_session_state(void)
{
	/* Pairs with session_main(): a finished session has committed all its records. */
	return smp_load_acquire(&tl_state);
}

u64 tl_session_admitted_at(void)
{
	return READ_ONCE(session.admitted_at);
}

bool tl_session_is_abandoned(void)
{
	return READ_ONCE(session.abandoned);
}

bool tl_session_allows(enum tl_phase phase)
{
	if (session.unarmed || tl_session_is_abandoned())
		return false;
	if (phase == TL_PHASE_ERROR)
		return atomic_read(&session.errors);
	return !atomic_read(&session.errors) && (phase == TL_PHASE_END || !session.thread_exited);
}

void tl_session_stop(void)
{
	if (cmpxchg(&tl_state, TL_STARTING, TL_STOPPING) == TL_STARTING ||
	    cmpxchg(&tl_state, TL_RUNNING, TL_STOPPING) == TL_RUNNING)
		irq_work_queue(&session_wake_work);
}

void tl_session_exit(struct tl_context *c)
{
	if (tl_is_thread(c))
		session.thread_exited = true;
	tl_session_stop();
}

static void send_error(struct pending_error *error)
{
	struct tl_context *c = &tl_thread_runner->context;
	struct tl_string message, probe;
	char *to;

	if (!error->message)
		return;
	message = tl_seal(error->message, strlen(error->message));
	probe = error->site ? tl_literal(error->site->name) : TL_EMPTY;
	error->message = NULL;
	to = tl_record_open(c, TL_RECORD_ERROR,
			    2 * sizeof(s64) + tl_string_record_size(message) +
				    tl_string_record_size(probe));
	if (!to)
		return;
	to = tl_put_number(tl_put_number(to, error->cause), error->place);
	tl_record_close(c, tl_put_string(tl_put_string(to, message), probe));
}

void tl_session_send_thread_error(void)
{
	send_error(&session.thread_error);
}

void tl_session_fail(struct tl_context *c)
{
	struct pending_error error = { c->site, c->fault_cause, c->fault_place, c->fault_message };
	bool is_first = atomic_inc_return(&session.errors) == 1;

	/* Once the session stops, no probe starts on this CPU to overwrite the message. */
	if (tl_is_thread(c))
		session.thread_error = error;
	else if (is_first)
		session.probe_error = error;
	tl_session_stop();
}

void tl_session_count_loss(enum tl_loss cause, u64 count)
{
	tl_count_loss(&tl_thread_runner->context, cause, count);
}

void tl_refuse_site(const struct tl_site *site, int err)
{
	struct tl_context *c = &tl_thread_runner->context;
	struct tl_string name = tl_literal(site->name);
	bool fatal = !--tl_program.points[site->point].refusals_left;
	char *to;

	if (fatal)
		session.unarmed = true;
	tl_session_count_loss(TL_LOST_SITE, 1);
	to = tl_record_open(c, TL_RECORD_REFUSAL, 2 * sizeof(s64) + tl_string_record_size(name));
	if (to)
		tl_record_close(c,
				tl_put_string(tl_put_number(tl_put_number(to, -err), fatal), name));
}

static void enter_phase(enum tl_phase phase)
{
	for_each_group(group) {
		if (group->provider->enter_phase)
			group->provider->enter_phase(group, phase);
	}
}

/* Work that was handed over before a stop is still done, so a last timer tick is not lost. */
static void serve_until_stopped(void)
{
	bool running;

	do {
		wait_event_idle(session_waiter, READ_ONCE(session.has_work));
		/* A wake from here on must lead to another turn. */
		smp_store_mb(session.has_work, false);
		running = tl_session_is_running();
		for_each_group(group) {
			if (group->provider->serve)
				group->provider->serve();
		}
	} while (running);
}

static void disarm(void)
{
	for_each_group(group) {
		if (group->provider->disarm)
			group->provider->disarm();
	}
	kick_all_cpus_sync();
}

static void report_results(void)
{
	send_error(&session.probe_error);
	tl_fold(&tl_thread_runner->context);
	send_error(&session.thread_error);
	tl_thread_flush();
	enter_phase(TL_PHASE_END);
	enter_phase(TL_PHASE_ERROR);
}

static int session_main(void *unused)
{
	/* Reports should be on time even when the traced load fills every CPU. */
	set_user_nice(current, MIN_NICE);
	tl_thread_flush();
	enter_phase(TL_PHASE_BEGIN);
	WRITE_ONCE(session.admitted_at, ktime_get_mono_fast_ns());
	if (!session.unarmed && cmpxchg(&tl_state, TL_STARTING, TL_RUNNING) == TL_STARTING) {
		enter_phase(TL_PHASE_RUN);
		tl_transport_wake_reader();
		serve_until_stopped();
	}
	tl_session_stop();
	disarm();
	if (!tl_session_is_abandoned())
		report_results();
	/* Pairs with tl_session_state(). */
	smp_store_release(&tl_state, TL_FINISHED);
	tl_transport_wake_reader();
	return 0;
}

static int arm(void)
{
	int err = 0;

	tl_thread_hold_output(true);
	for_each_group(group) {
		if (!err && group->provider->arm)
			err = group->provider->arm(group);
	}
	tl_thread_hold_output(false);
	return err;
}

int tl_session_start(struct file *control)
{
	struct task_struct *thread;
	int err = tl_runners_create();

	if (!err)
		err = tl_pool_init(tl_globals_init());
	if (!err)
		err = tl_transport_open(control);
	if (!err)
		err = arm();
	if (err)
		return err;
	thread = kthread_create(session_main, NULL, "tapline");
	if (IS_ERR(thread))
		return PTR_ERR(thread);
	session.thread = get_task_struct(thread);
	WRITE_ONCE(tl_state, TL_STARTING);
	wake_up_process(thread);
	return 0;
}

void tl_session_close(void)
{
	WRITE_ONCE(session.abandoned, true);
	tl_session_stop();
	tl_transport_wake_writer();
	if (session.thread) {
		kthread_stop(session.thread);
		put_task_struct(session.thread);
	}
	/* The thread never started, or was stopped before it first ran. */
	if (tl_state != TL_FINISHED)
		disarm();
	irq_work_sync(&session_wake_work);
	tl_transport_close();
	tl_thread_deinit();
	tl_pool_deinit();
	tl_runners_destroy();
}
