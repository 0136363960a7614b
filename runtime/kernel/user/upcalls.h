/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Asking the stager about a file, which takes a DWARF reader or an instruction decoder. A process
 * of its own answers, so a stager that is stuck on its output keeps no one waiting.
 */
#ifndef TAPLINE_KERNEL_USER_UPCALLS_H
#define TAPLINE_KERNEL_USER_UPCALLS_H

#include <linux/llist.h>

#include "runtime/abi/abi.h"

/* For slow answers, at the start of a session and again at its end. */
#define TL_MOST_SLOW_PATIENCE_NS (60 * NSEC_PER_SEC)

struct file;

/* The callbacks run in that process. */
struct tl_query {
	struct llist_node link;
	enum tl_upcall_kind kind;
	u64 offset;
	/* Gives a reference. With NULL, the query has an empty answer at once. */
	struct file *(*open)(struct tl_query *query);
	/* Takes over @data, for kvfree(). It is NULL if @size is 0, or more than can be spared. */
	void (*answer)(struct tl_query *query, void *data, size_t size);
};

/* Any context. @query must last until it is answered, or until the control file is closed. */
void tl_upcall_queue(struct tl_query *query);
/*
 * Sleeps until @is_answered, and returns whether it is. It gives up after a few seconds, and then
 * does not wait at all until the stager has answered something.
 */
bool tl_await_reply(bool (*is_answered)(void *argument), void *argument);
/* Session thread: the same for the slow queue. All its waits end that long after the first call. */
void tl_set_slow_patience(u64 nanoseconds);
void tl_await_slow_reply(bool (*is_answered)(void *argument), void *argument);
bool tl_is_awaiting_reply(const struct task_struct *task);
/* Between these two, which nest, no traced thread waits. The session thread still can. */
void tl_upcalls_release_threads(void);
void tl_upcalls_hold_threads(void);

/* TL_IOCTL_UPCALL and TL_IOCTL_REPLY, or their slow forms. */
int tl_upcalls_fetch(struct tl_upcall *upcall, bool is_slow);
int tl_upcalls_take_reply(const struct tl_reply *reply, bool is_slow);
void tl_upcalls_deinit(void);

#endif
