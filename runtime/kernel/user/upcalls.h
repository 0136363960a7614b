/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * An upcall asks the stager something about a file that takes a DWARF reader or an instruction
 * decoder. The symbol server replies. It is a process of its own, so a stager that is stuck on its
 * output keeps no one waiting.
 */
#ifndef TAPLINE_KERNEL_USER_UPCALLS_H
#define TAPLINE_KERNEL_USER_UPCALLS_H

#include <linux/llist.h>

#include "runtime/abi/abi.h"

/* A session waits this long for slow replies at its start, and again at its end. */
#define TL_SLOW_TIMEOUT_NS (60 * NSEC_PER_SEC)

struct file;

/* A query is an upcall that has yet to be answered. Its callbacks run in the symbol server. */
struct tl_query {
	struct llist_node link;
	enum tl_upcall_kind kind;
	u64 offset;
	/* Returns a reference to the file, or NULL to give the query an empty reply at once. */
	struct file *(*open)(struct tl_query *query);
	/* Takes over @data, for kvfree(). It is NULL if @size is 0, or more than can be spared. */
	void (*take_reply)(struct tl_query *query, void *data, size_t size);
};

/* Any context will do. @query must last until it is answered, or the control file is closed. */
void tl_upcall_queue(struct tl_query *query);
/*
 * Sleeps until @is_answered, and returns whether it is. It gives up after a few seconds, and then
 * does not wait at all until the stager has answered something.
 */
bool tl_await_reply(bool (*is_answered)(void *argument), void *argument);
/*
 * These are the session thread's waits for the slow queue. Each wait ends at the latest deadline,
 * which is set as a time from now.
 */
void tl_set_slow_timeout(u64 nanoseconds);
void tl_await_slow_reply(bool (*is_answered)(void *argument), void *argument);
bool tl_is_awaiting_reply(const struct task_struct *task);
/* Between these two, which nest, no traced thread waits. The session thread still can. */
void tl_upcalls_release_threads(void);
void tl_upcalls_hold_threads(void);

/* These serve TL_IOCTL_UPCALL and TL_IOCTL_REPLY, or their slow forms. */
int tl_upcalls_fetch(struct tl_upcall *upcall, bool is_slow);
int tl_upcalls_take_reply(const struct tl_reply *reply, bool is_slow);
void tl_upcalls_deinit(void);

#endif
