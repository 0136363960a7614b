/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Bringing in a page of the process from a uprobe's handler. The handler's context is set aside and
 * its CPU serves other hits while it sleeps, but it keeps its locks. Other uprobes and the session
 * thread sleep until those are free; a kernel probe cannot, and is soon skipped.
 */
#ifndef TAPLINE_KERNEL_PAGING_H
#define TAPLINE_KERNEL_PAGING_H

#include <linux/atomic.h>
#include <linux/preempt.h>

#include "context.h"

#define TL_NAP_MICROSECONDS 50

extern atomic_t tl_paging_handlers;

static __always_inline bool tl_is_anyone_paging(void)
{
	return atomic_read(&tl_paging_handlers);
}

/* Around the hits of uprobes. A handler points into its CPU's context, so it must wake there. */
static inline void tl_paging_begin(void)
{
	migrate_disable();
}

static inline void tl_paging_end(void)
{
	migrate_enable();
}

/* Lets a sleeping holder of locks run for a moment. False if this handler cannot sleep. */
bool tl_paging_nap(struct tl_context *c);

/* False if this handler cannot sleep, or the process has no such memory. May set a fault. */
bool tl_page_in(struct tl_context *c, u64 address, size_t size, bool for_writing);

#endif
