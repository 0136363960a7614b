/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What ends a session early, which handlers may run after that, and how errors are reported. */
#ifndef TAPLINE_KERNEL_CORE_ERRORS_H
#define TAPLINE_KERNEL_CORE_ERRORS_H

#include "runtime/kernel/base/state.h"
#include "runtime/kernel/core/context.h"

/* This holds any fault's message, padded as a string. */
#define TL_MESSAGE_BYTES (tl_program.max_string + 256)

/* Whether a handler for @phase should still run. */
bool tl_session_allows(enum tl_phase phase);

/*
 * Whether @site's handler should run after the one that just has in @c, though that may have ended
 * the session. As in SystemTap, the handlers of one point all run, unless one calls abort().
 */
__attribute__((__cold__)) bool tl_session_joins(struct tl_context *c, const struct tl_site *site);

/* Ends the session for exit(). */
void tl_session_exit(struct tl_context *c);
/* Counts a loss, which also counts toward MAXSKIPPED. */
void tl_session_skip(struct tl_context *c, enum tl_loss cause);

/*
 * Ends the session because something outside has made its results wrong. The first such error is
 * reported, and end handlers run. Call it in process context, before the probes are disarmed.
 * @message must outlast the session, and @site may be NULL.
 */
void tl_session_end_for(enum tl_cause cause, const struct tl_site *site, const char *message);

/* Records that the kernel has refused a whole probe point, so that no handler is to run. */
void tl_session_fail_to_arm(void);
bool tl_session_is_armed(void);

/* In the session thread: sends the message in c->fault_message. @site may be NULL. */
void tl_session_send_error(struct tl_context *c, const struct tl_site *site, enum tl_cause cause);
/* In the session thread, once the probes are disarmed: sends the errors that ended the session. */
void tl_errors_report(struct tl_context *c);

#endif
