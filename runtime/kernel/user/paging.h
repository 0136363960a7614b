/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Bringing in a page of the process from a uprobe's handler. The handler's context is set aside and
 * its CPU serves other hits while it sleeps, but it keeps its locks. So uprobes and the session
 * thread let it finish before they start a handler.
 */
#ifndef TAPLINE_KERNEL_USER_PAGING_H
#define TAPLINE_KERNEL_USER_PAGING_H

#include <linux/atomic.h>

#include "../context.h"

extern atomic_t tl_paging_handlers;

static __always_inline bool tl_is_anyone_paging(void)
{
	return atomic_read(&tl_paging_handlers);
}

/* Sleeps, for a second at most, until no one is. */
void tl_paging_await(void);
/* Around the hits of sites with TL_SITE_MAY_SLEEP. The first waits as above. */
void tl_paging_begin(void);
void tl_paging_end(void);

/* False if this handler cannot sleep, or the process has no such memory. May set a fault. */
bool tl_page_in(struct tl_context *c, u64 address, size_t size, bool for_writing);

#endif
