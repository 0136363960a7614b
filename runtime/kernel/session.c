// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The life of a session. Probes are armed first and admitted later, so that begin handlers run
 * alone; they are disarmed before the end handlers for the same reason.
 */
#include <linux/kthread.h>
#include <linux/smp.h>
#include <linux/swait.h>
#include <linux/timekeeping.h>

#include "alarm.h"
#include "clocks/calibration.h"
#include "gates.h"
#include "globals.h"
#include "guru.h"
#include "hit_cost.h"
#include "memory.h"
#include "objects.h"
#include "output.h"
#include "providers/paths.h"
#include "refusals.h"
#include "reports/cells.h"
#include "runner.h"
#include "shards.h"
#include "stock.h"
#include "target.h"
#include "thread.h"
#include "timing.h"
#include "user/breakpoints.h"
#include "user/course.h"
#include "user/spaces.h"

u32 tl_state __read_mostly;

struct handler_error {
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
	bool is_curtailed;
	atomic64_t errors, skipped, lost[TL_LOSS_CAUSES];
	u64 admitted_at;
	/* A probe's own record could be dropped, so the error that ends the session waits here. */
	struct handler_error last_error, last_shortage;
	struct {
		const char *message; /* NULL if there has been none */
		const struct tl_site *site;
		enum tl_cause cause;
	} interference;
} session;

static DEFINE_MUTEX(collecting_mutex); /* keeps the providers armed */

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

static TL_DEFINE_ALARM(session_alarm, wake_from_irq_work);

void tl_session_wake_soon(void)
{
	tl_alarm_raise(&session_alarm);
}

enum tl_state tl_session_state(void)
{
	/* Pairs with session_main(): a finished session has committed all its records. */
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
	return READ_ONCE(session.abandoned);
}

static bool has_skipped_too_many(void)
{
	return tl_program.max_skipped >= 0 &&
	       atomic64_read(&session.skipped) > tl_program.max_skipped;
}

static bool has_failed(void)
{
	return atomic64_read(&session.errors) > tl_program.max_errors || has_skipped_too_many();
}

static bool is_curtailed(void)
{
	return READ_ONCE(session.is_curtailed);
}

bool tl_session_allows(enum tl_phase phase)
{
	if (session.unarmed || tl_session_is_abandoned())
		return false;
	if (phase == TL_PHASE_ERROR)
		return has_failed() || is_curtailed();
	return !has_failed() &&
	       (phase == TL_PHASE_END || !(session.thread_exited || is_curtailed()));
}

noinline bool tl_session_joins(struct tl_context *c, const struct tl_site *site)
{
	/* A probe's context holds the message of its error until the session has stopped. */
	return site->flags & TL_SITE_JOINED && !tl_runner_of(c)->has_aborted &&
	       !tl_session_is_abandoned() && (tl_is_thread(c) || !(has_failed() || is_curtailed()));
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

void tl_session_end_for(enum tl_cause cause, const struct tl_site *site, const char *message)
{
	if (cmpxchg(&session.interference.message, NULL, message))
		return;
	session.interference.cause = cause;
	session.interference.site = site;
	tl_session_curtail();
}

void tl_session_exit(struct tl_context *c)
{
	if (tl_is_thread(c))
		session.thread_exited = true;
	tl_session_stop();
}

static void send_error(struct tl_context *c, const struct handler_error *error)
{
	struct tl_string message = tl_seal(error->message, strlen(error->message));
	struct tl_string probe = error->site ? tl_literal(error->site->name) : TL_EMPTY;
	char *to = tl_record_open(c, TL_RECORD_ERROR,
				  2 * sizeof(s64) + tl_string_record_size(message) +
					  tl_string_record_size(probe));

	if (!to)
		return tl_count_loss(c, TL_LOST_ERROR_REPORT, 1);
	to = tl_put_number(tl_put_number(to, error->cause), error->place);
	tl_record_close(c, tl_put_string(tl_put_string(to, message), probe));
}

void tl_session_send_error(struct tl_context *c, const struct tl_site *site, enum tl_cause cause)
{
	send_error(c, &(struct handler_error){ site, cause, .message = c->fault_message });
}

/* Running out of memory is no mistake of the script's, so what it has gathered is still good. */
static void curtail_for(struct tl_context *c, const struct handler_error *error)
{
	bool is_first = tl_session_curtail();

	if (tl_is_thread(c))
		send_error(c, error);
	else if (is_first)
		session.last_shortage = *error;
}

void tl_session_fail(struct tl_context *c)
{
	struct handler_error error = { c->site, c->fault_cause, c->fault_place, c->fault_message };
	s64 beyond_limit;

	if (tl_program.suppresses_errors) {
		tl_count_loss(c, TL_LOST_TO_ERROR, 1);
		return;
	}
	if (error.cause == TL_CAUSE_MEMORY &&
	    atomic64_read(&session.errors) >= tl_program.max_errors)
		return curtail_for(c, &error);
	beyond_limit = atomic64_inc_return(&session.errors) - tl_program.max_errors;
	if (beyond_limit <= 0 || tl_is_thread(c)) {
		send_error(c, &error);
	} else if (beyond_limit == 1) {
		/* Once the session stops, no probe starts on this CPU to overwrite the message. */
		session.last_error = error;
	}
	if (beyond_limit > 0)
		tl_session_stop();
}

void tl_session_skip(struct tl_context *c, enum tl_loss cause)
{
	tl_count_loss(c, cause, 1);
	if (tl_program.max_skipped >= 0 &&
	    atomic64_inc_return(&session.skipped) > tl_program.max_skipped)
		tl_session_stop();
}

void tl_session_count_loss(enum tl_loss cause, u64 count)
{
	atomic64_add(count, &session.lost[cause]);
}

u64 tl_session_losses(enum tl_loss cause)
{
	return atomic64_read(&session.lost[cause]) + tl_runners_losses(cause);
}

void tl_session_collect_losses(void)
{
	mutex_lock(&collecting_mutex);
	tl_for_each_group(group) {
		if (tl_session_is_running() && group->provider->collect_losses)
			group->provider->collect_losses();
	}
	mutex_unlock(&collecting_mutex);
}

void tl_session_fail_to_arm(void)
{
	session.unarmed = true;
}

static void enter_phase(enum tl_phase phase)
{
	tl_for_each_group(group) {
		if (group->provider->enter_phase)
			group->provider->enter_phase(group, phase);
	}
}

/* Work that was handed over before a stop is still done, so a last timer tick is not lost. */
static void serve_until_stopped(void)
{
	long timeout = tl_gates_serve();
	bool running;

	do {
		swait_event_idle_timeout_exclusive(session_waiter, READ_ONCE(session.has_work),
						   timeout);
		/* A wake from here on must lead to another turn. */
		smp_store_mb(session.has_work, false);
		tl_calibration_serve();
		if (tl_target_has_gone())
			tl_session_stop();
		running = tl_session_is_running();
		tl_refusals_send();
		tl_for_each_group(group) {
			if (group->provider->serve)
				group->provider->serve();
		}
		if (running)
			timeout = min(tl_gates_serve(), tl_folds_serve());
	} while (running);
}

static void disarm(void)
{
	/* The session has stopped, so no collection starts after this. */
	mutex_lock(&collecting_mutex);
	mutex_unlock(&collecting_mutex);
	tl_questions_release_threads();
	tl_gates_deinit();
	tl_breakpoints_stop();
	tl_objects_detach();
	tl_for_each_group(group) {
		if (group->provider->disarm)
			group->provider->disarm();
	}
	tl_spaces_stop();
	tl_calibration_deinit();
	tl_clocks_deinit();
	kick_all_cpus_sync();
}

static void report_results(void)
{
	struct tl_context *c = &tl_thread_runner->context;

	if (session.last_error.message)
		send_error(c, &session.last_error);
	if (session.last_shortage.message)
		send_error(c, &session.last_shortage);
	if (has_skipped_too_many()) {
		strcpy(c->fault_message, "MAXSKIPPED exceeded");
		tl_session_send_error(c, NULL, TL_CAUSE_SKIPPED);
	}
	if (session.interference.message) {
		strscpy(c->fault_message, session.interference.message, TL_MESSAGE_BYTES);
		tl_session_send_error(c, session.interference.site, session.interference.cause);
	}
	tl_overload_report(c);
	tl_fold(c);
	tl_thread_flush();
	tl_files_await();
	tl_set_slow_patience(TL_MOST_SLOW_PATIENCE_NS);
	tl_pool_extend_for_report();
	enter_phase(TL_PHASE_END);
	enter_phase(TL_PHASE_ERROR);
	tl_timing_report();
}

static int session_main(void *unused)
{
	set_user_nice(current, TL_THREAD_NICENESS);
	tl_refusals_send();
	tl_calibrate();
	tl_course_await();
	tl_files_await();
	if (tl_program.needs & TL_NEED_EARLY_INLINES)
		tl_files_await_inlines();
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
	int err = tl_clocks_init();

	if (!err)
		err = tl_spaces_init();
	tl_for_each_group(group) {
		if (group->provider->absence)
			tl_refuse_absent_family(group);
		else if (!err && group->provider->arm)
			err = group->provider->arm(group);
	}
	return err ?: tl_objects_init();
}

int tl_session_start(struct file *control, u32 buffer_mb)
{
	struct task_struct *thread;
	int err = tl_runners_create();

	tl_hit_cost_init();
	tl_sleep_init();
	tl_raise_init();
	tl_page_cache_init();
	if (!err)
		err = tl_pool_init(tl_globals_init());
	if (!err)
		err = tl_transport_open(control, buffer_mb);
	if (!err)
		err = tl_gates_init();
	if (!err)
		err = tl_speculations_init();
	if (!err)
		err = tl_interned_init();
	if (!err)
		err = tl_paths_init();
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

static void release_programs(void)
{
	tl_for_each_group(group) {
		if (group->provider->release)
			group->provider->release();
	}
	tl_questions_deinit();
	tl_breakpoints_deinit();
	tl_spaces_deinit();
	tl_files_deinit();
}

void tl_session_close(void)
{
	WRITE_ONCE(session.abandoned, true);
	tl_session_stop();
	tl_transport_wake_writer();
	tl_questions_release_threads();
	if (session.thread) {
		kthread_stop(session.thread);
		put_task_struct(session.thread);
	}
	/* The thread never started, or was stopped before it first ran. */
	if (tl_state != TL_FINISHED)
		disarm();
	tl_interned_deinit();
	tl_speculations_deinit();
	release_programs();
	tl_paths_deinit();
	tl_objects_deinit();
	tl_refusals_deinit();
	tl_alarm_await(&session_alarm);
	tl_raise_deinit();
	tl_sleep_deinit();
	tl_page_cache_deinit();
	tl_stock_deinit();
	tl_transport_close();
	tl_thread_deinit();
	tl_pool_deinit();
	tl_runners_destroy();
}
