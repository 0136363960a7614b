/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * kmalloc() and kfree() for hooks that run with preemption off. Where those calls are not allowed
 * (compat/realtime.h), a supplier keeps some blocks of each size in reserve. Not for an NMI, nor
 * for where the allocator's own locks may be held.
 */
#ifndef TAPLINE_KERNEL_BASE_MEMPOOL_H
#define TAPLINE_KERNEL_BASE_MEMPOOL_H

#include <linux/types.h>

/* The first may be repeated. The second is safe without it. */
void tl_mempool_init(void);
void tl_mempool_deinit(void);

/* Uninitialised memory, or NULL. */
void *tl_mempool_alloc(size_t size);

/* Takes any block of kmalloc()'s. */
void tl_mempool_free(void *block);

#endif
