// SPDX-License-Identifier: GPL-2.0-or-later
/* Keeps the list of refusals, and turns them into records. */
#include <linux/list.h>
#include <linux/mutex.h>
#include <linux/slab.h>

#include "runtime/kernel/attach/refusals.h"
#include "runtime/kernel/core/cpu_state.h"
#include "runtime/kernel/core/output.h"
#include "runtime/kernel/core/thread.h"

struct refusal {
	struct list_head link;
	const struct tl_site *site;
	const char *reason, *remedy;
	int err;
	enum tl_severity severity;
};

static DEFINE_MUTEX(refusals_mutex); /* protects the list, and the points' counts */
static LIST_HEAD(refusals);

void tl_refuse_site_because(const struct tl_site *site, int err, const char *reason,
			    const char *remedy)
{
	struct refusal *refusal = kmalloc(sizeof(*refusal), GFP_KERNEL);
	struct tl_point *point = &tl_program.points[tl_probe_of(site)->point];
	enum tl_severity severity = TL_REFUSAL_PARTIAL;

	tl_session_count_loss(TL_LOST_SITE, 1);
	mutex_lock(&refusals_mutex);
	if (point->refusals_left && !--point->refusals_left)
		severity = tl_session_state() == TL_IDLE ? TL_REFUSAL_FATAL : TL_REFUSAL_LATE;
	if (severity == TL_REFUSAL_FATAL)
		tl_session_fail_to_arm();
	if (refusal) {
		*refusal = (struct refusal){ .site = site,
					     .reason = reason,
					     .remedy = remedy,
					     .err = err,
					     .severity = severity };
		list_add_tail(&refusal->link, &refusals);
	}
	mutex_unlock(&refusals_mutex);
	tl_session_wake();
}

void tl_refuse_site(const struct tl_site *site, int err)
{
	tl_refuse_site_because(site, err, "", "");
}

void tl_refuse_disabled_provider(const struct tl_site_group *group)
{
	tl_for_each_site(site, group)
		tl_refuse_site_because(
			site, -EOPNOTSUPP, group->provider->disabled_because,
			"use another kind of probe, a newer Tapline or another kernel");
}

static void send_refusal(const struct refusal *refusal)
{
	struct tl_context *c = &tl_thread_state->context;
	struct tl_string name = tl_literal(refusal->site->name);
	struct tl_string reason = { .text = refusal->reason, .length = strlen(refusal->reason) };
	struct tl_string remedy = { .text = refusal->remedy, .length = strlen(refusal->remedy) };
	char *to = tl_record_open(c, TL_RECORD_REFUSAL,
				  2 * sizeof(s64) + tl_string_record_size(name) +
					  tl_string_record_size(reason) +
					  tl_string_record_size(remedy));

	if (!to)
		return;
	to = tl_put_string(tl_put_number(tl_put_number(to, -refusal->err), refusal->severity),
			   name);
	tl_record_close(c, tl_put_unpadded(tl_put_unpadded(to, reason), remedy));
}

/* Sending may wait for the reader, which a module's loader should not have to. */
static void drain_refusals(bool sends)
{
	struct refusal *refusal, *next;
	LIST_HEAD(taken);

	mutex_lock(&refusals_mutex);
	list_splice_init(&refusals, &taken);
	mutex_unlock(&refusals_mutex);
	list_for_each_entry_safe(refusal, next, &taken, link) {
		if (sends)
			send_refusal(refusal);
		kfree(refusal);
	}
}

void tl_refusals_send(void)
{
	drain_refusals(true);
	tl_thread_flush();
}

void tl_refusals_deinit(void)
{
	drain_refusals(false);
}
