/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The session: its state, its thread, and its dealings with providers. */
#ifndef TAPLINE_SESSION_H
#define TAPLINE_SESSION_H

#include <linux/fs.h>

#include "context.h"

/* Holds any fault's message, padded as a string. */
#define TL_MESSAGE_BYTES (tl_program.max_string + 256)

/*
 * The kernel half of a probe family. All callbacks are optional. But for the last, they run in
 * process context, one at a time.
 */
struct tl_provider {
	const char *absence; /* why it is switched off on this kernel; or NULL */

	/* Reports each site that it cannot arm to tl_refuse_site(), and goes on with the others. */
	int (*arm)(const struct tl_site_group *group);

	/*
	 * For a family whose sites have objects: after arm(), whenever one is there. See objects.h.
	 */
	int (*attach)(u32 object);
	/*
	 * Before it goes, and before disarm(). Called even if attach() failed or was not reached.
	 */
	void (*detach)(u32 object);
	/* Called even if arm() failed or was never reached. No hit is under way when it returns. */
	void (*disarm)(void);

	/* When the control file is closed, so that no answer can come any more. */
	void (*release)(void);
	/* In the session thread. */
	void (*enter_phase)(const struct tl_site_group *group, enum tl_phase phase);

	/* In the session thread, after tl_session_wake(). */
	void (*serve)(void);
	/* Arms the sites that tl_gates_admit(), and disarms the rest. May overlap with serve(). */
	void (*refresh)(void);
	/* Counts what the kernel has lost and only tallied. May overlap with the last three. */
	void (*collect_losses)(void);
	/* After a handler: see hit_cost.h. Without it, a hit costs what a tracepoint's does. */
	u64 (*hit_cycles)(const struct tl_context *c);
};

/* Generated C names it, and no header does. */
#define TL_DEFINE_PROVIDER(name)                            \
	extern const struct tl_provider tl_provider_##name; \
	const struct tl_provider tl_provider_##name

#define tl_for_each_group(group)                                    \
	for (const struct tl_site_group *group = tl_program.groups; \
	     group < tl_program.groups + tl_program.group_count; group++)

extern u32 tl_state;

static __always_inline bool tl_session_is_running(void)
{
	return READ_ONCE(tl_state) == TL_RUNNING;
}

enum tl_state tl_session_state(void);

/* When the begin handlers had all run, or 0. No probe has a record older than this. */
u64 tl_session_admitted_at(void);

bool tl_session_is_thread(const struct task_struct *task);

/* Whether the stager has gone, so that nothing more is worth running or waiting for. */
bool tl_session_is_abandoned(void);

/* Whether a handler for @phase should still run. */
bool tl_session_allows(enum tl_phase phase);

/*
 * Whether @site's handler should run after the one that just has in @c, though that may have ended
 * the session: as in SystemTap, the handlers of one point all run, unless one calls abort().
 */
__attribute__((__cold__)) bool tl_session_joins(struct tl_context *c, const struct tl_site *site);

/* Arms the probes and starts the thread. tl_session_close() must follow, even after a failure. */
int tl_session_start(struct file *control, u32 buffer_mb);
void tl_session_close(void);

/* These may be called from any context. */
void tl_session_stop(void);
bool tl_session_curtail(void); /* an error that lets end handlers run; false if not the first */
void tl_session_exit(struct tl_context *c);
void tl_session_fail(struct tl_context *c);
void tl_session_skip(struct tl_context *c, enum tl_loss cause); /* counts toward MAXSKIPPED */
void tl_session_wake_soon(void);

/*
 * Process context, until the probes are disarmed: something outside has made the results wrong. The
 * first such error is reported, and end handlers run. @message must last; @site may be NULL.
 */
void tl_session_end_for(enum tl_cause cause, const struct tl_site *site, const char *message);

/* Not from a probe handler. */
void tl_session_wake(void);

/* In the session thread, with the message in c->fault_message. @site may be NULL. */
void tl_session_send_error(struct tl_context *c, const struct tl_site *site, enum tl_cause cause);

/* For refusals.c: no handler is to run. */
void tl_session_fail_to_arm(void);
/* Outside handlers, in any context. */
void tl_session_count_loss(enum tl_loss cause, u64 count);

/* Process context, after the start. The first brings the second's totals up to date. */
void tl_session_collect_losses(void);
u64 tl_session_losses(enum tl_loss cause);

#endif
