// SPDX-License-Identifier: GPL-2.0-or-later
/* Faults in handlers, the limits on errors and skipped hits, and the records that report them. */
#include "runtime/kernel/core/errors.h"
#include "runtime/kernel/core/cpu_state.h"
#include "runtime/kernel/core/output.h"

struct handler_error {
	const struct tl_site *site; /* may be NULL */
	u32 cause, location;
	char *message; /* NULL if there is no error */
};

static struct {
	bool thread_exited; /* a thread handler called exit() */
	bool unarmed; /* the kernel refused a whole probe point */
	atomic64_t errors, skipped;
	/* A probe's own record could be dropped, so the error that ends the session waits here. */
	struct handler_error last_error, last_shortage;
	struct {
		const char *message; /* NULL if there has been none */
		const struct tl_site *site;
		enum tl_cause cause;
	} interference;
} ending;

static bool has_skipped_too_many(void)
{
	return tl_program.max_skipped >= 0 &&
	       atomic64_read(&ending.skipped) > tl_program.max_skipped;
}

static bool has_failed(void)
{
	return atomic64_read(&ending.errors) > tl_program.max_errors || has_skipped_too_many();
}

bool tl_session_allows(enum tl_phase phase)
{
	if (ending.unarmed || tl_session_is_abandoned())
		return false;
	if (phase == TL_PHASE_ERROR)
		return has_failed() || tl_session_is_curtailed();
	return !has_failed() &&
	       (phase == TL_PHASE_END || !(ending.thread_exited || tl_session_is_curtailed()));
}

noinline bool tl_session_joins(struct tl_context *c, const struct tl_site *site)
{
	/* A probe's context holds the message of its error until the session has stopped. */
	return site->flags & TL_SITE_JOINED && !tl_cpu_state_of(c)->has_aborted &&
	       !tl_session_is_abandoned() &&
	       (tl_is_thread(c) || !(has_failed() || tl_session_is_curtailed()));
}

void tl_session_end_for(enum tl_cause cause, const struct tl_site *site, const char *message)
{
	if (cmpxchg(&ending.interference.message, NULL, message))
		return;
	ending.interference.cause = cause;
	ending.interference.site = site;
	tl_session_curtail();
}

void tl_session_exit(struct tl_context *c)
{
	if (tl_is_thread(c))
		ending.thread_exited = true;
	tl_session_stop();
}

static void send_error(struct tl_context *c, const struct handler_error *error)
{
	struct tl_string message = tl_terminate(error->message, strlen(error->message));
	struct tl_string probe = error->site ? tl_literal(error->site->name) : TL_EMPTY;
	char *to = tl_record_open(c, TL_RECORD_ERROR,
				  2 * sizeof(s64) + tl_string_record_size(message) +
					  tl_string_record_size(probe));

	if (!to)
		return tl_count_loss(c, TL_LOST_ERROR_REPORT, 1);
	to = tl_put_number(tl_put_number(to, error->cause), error->location);
	tl_record_close(c, tl_put_string(tl_put_string(to, message), probe));
}

void tl_session_send_error(struct tl_context *c, const struct tl_site *site, enum tl_cause cause)
{
	send_error(c, &(struct handler_error){
			      .site = site, .cause = cause, .message = c->fault_message });
}

/* Running out of memory is no mistake of the script's, so what it has gathered is still good. */
static void curtail_for(struct tl_context *c, const struct handler_error *error)
{
	bool is_first = tl_session_curtail();

	if (tl_is_thread(c))
		send_error(c, error);
	else if (is_first)
		ending.last_shortage = *error;
}

static void count_error(struct tl_context *c)
{
	struct handler_error error = { .site = c->site,
				       .cause = c->fault_cause,
				       .location = c->fault_location,
				       .message = c->fault_message };
	s64 beyond_limit;

	if (tl_program.suppresses_errors) {
		tl_count_loss(c, TL_LOST_TO_ERROR, 1);
		return;
	}
	if (error.cause == TL_CAUSE_MEMORY &&
	    atomic64_read(&ending.errors) >= tl_program.max_errors)
		return curtail_for(c, &error);
	beyond_limit = atomic64_inc_return(&ending.errors) - tl_program.max_errors;
	if (beyond_limit <= 0 || tl_is_thread(c)) {
		send_error(c, &error);
	} else if (beyond_limit == 1) {
		/* Once the session stops, no probe starts on this CPU to overwrite the message. */
		ending.last_error = error;
	}
	if (beyond_limit > 0)
		tl_session_stop();
}

void tl_session_skip(struct tl_context *c, enum tl_loss cause)
{
	tl_count_loss(c, cause, 1);
	if (tl_program.max_skipped >= 0 &&
	    atomic64_inc_return(&ending.skipped) > tl_program.max_skipped)
		tl_session_stop();
}

void tl_session_fail_to_arm(void)
{
	ending.unarmed = true;
}

bool tl_session_is_armed(void)
{
	return !ending.unarmed;
}

void tl_errors_report(struct tl_context *c)
{
	if (ending.last_error.message)
		send_error(c, &ending.last_error);
	if (ending.last_shortage.message)
		send_error(c, &ending.last_shortage);
	if (has_skipped_too_many()) {
		strcpy(c->fault_message, "MAXSKIPPED exceeded");
		tl_session_send_error(c, NULL, TL_CAUSE_SKIPPED);
	}
	if (ending.interference.message) {
		strscpy(c->fault_message, ending.interference.message, TL_MESSAGE_BYTES);
		tl_session_send_error(c, ending.interference.site, ending.interference.cause);
	}
}

void tl_fail(struct tl_context *c, enum tl_cause cause, const char *format, ...)
{
	bool over_budget = cause == TL_CAUSE_ACTIONS || cause == TL_CAUSE_THREAD_ACTIONS ||
			   cause == TL_CAUSE_TIME;
	va_list args;

	if (c->fault)
		return;
	c->fault = over_budget ? TL_FAULT_FATAL : TL_FAULT_ERROR;
	c->fault_cause = cause;
	c->fault_location = 0;
	va_start(args, format);
	vsnprintf(c->fault_message, TL_MESSAGE_BYTES - sizeof(u64), format, args);
	va_end(args);
}

struct tl_string tl_catch(struct tl_context *c, char *buffer)
{
	size_t length = strnlen(c->fault_message, tl_program.max_string);

	c->fault = TL_FAULT_NONE;
	memcpy(buffer, c->fault_message, length);
	return tl_terminate(buffer, length);
}

void tl_handler_failed(struct tl_context *c)
{
	if (c->fault != TL_FAULT_LEAVE)
		count_error(c);
	c->fault = TL_FAULT_NONE;
}
