/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * kmalloc() and kfree() for hooks that run with preemption off. Where those calls are not allowed
 * (compat/realtime.h), a supplier keeps some blocks of each size in reserve. These functions must
 * not be called in an NMI, nor where the allocator's own locks may be held.
 */
#ifndef TAPLINE_KERNEL_BASE_MEMPOOL_H
#define TAPLINE_KERNEL_BASE_MEMPOOL_H

#include <linux/types.h>

/* tl_mempool_init() may be called repeatedly, and tl_mempool_deinit() is safe without it. */
void tl_mempool_init(void);
void tl_mempool_deinit(void);

/* Returns uninitialised memory, or NULL. */
void *tl_mempool_alloc(size_t size);

/* Frees a block from tl_mempool_alloc() or from kmalloc(). */
void tl_mempool_free(void *block);

#endif
