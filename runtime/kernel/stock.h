/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * kmalloc() and kfree() for hooks that run with preemption off. Where those calls are not allowed
 * (compat/realtime.h), a supplier keeps some blocks of each size in stock. Not for an NMI, nor for
 * where the allocator's own locks may be held.
 */
#ifndef TAPLINE_KERNEL_STOCK_H
#define TAPLINE_KERNEL_STOCK_H

#include <linux/types.h>

/* The first may be repeated. The second is safe without it. */
void tl_stock_init(void);
void tl_stock_deinit(void);

/* Uninitialised memory, or NULL. */
void *tl_stock_take(size_t size);

/* Takes any block of kmalloc()'s. */
void tl_stock_give(void *block);

#endif
