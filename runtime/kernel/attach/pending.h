/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A block of memory for each thread that is inside a call. Only the thread itself adds, finds or
 * removes its block, so there is no lock.
 */
#ifndef TAPLINE_KERNEL_ATTACH_PENDING_H
#define TAPLINE_KERNEL_ATTACH_PENDING_H

#include "runtime/abi/types.h"

struct tl_pending;

struct tl_pending *tl_pending_create(size_t block_size);
/* @pending may be NULL. */
void tl_pending_destroy(struct tl_pending *pending);

/*
 * These are for the current thread. If there is no room, tl_pending_add() counts the loss and
 * returns NULL.
 */
void *tl_pending_add(struct tl_pending *pending);
void *tl_pending_find(struct tl_pending *pending);
void tl_pending_remove(struct tl_pending *pending, void *block);

#endif
