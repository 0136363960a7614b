/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Brings what the CPUs add to their shards into the master copy of each global.
 *
 * A merge, in the session thread, switches the generation and merges the old shards. A drain is a
 * merge whose purpose is to get their memory back.
 *
 * A key that many CPUs see has a row on each. So when memory is under pressure (pool.h) a shard
 * stops growing: its CPU spills the newest rows into the master, under a lock, and uses their place
 * again. That needs no other thread, however fast the rows come. While a handler of the session
 * thread has claimed the master, spills go to the array's backlog, which all CPUs share.
 */
#ifndef TAPLINE_KERNEL_MAPS_SHARDS_H
#define TAPLINE_KERNEL_MAPS_SHARDS_H

#include "runtime/kernel/core/context.h"

/*
 * Session thread: keeps the probes out of the sharded arrays' master copies until this handler
 * ends.
 */
void tl_master_claim(void);

/*
 * Session thread: claims the master, and moves into it all that the probes have added so far. False
 * means that it did not all fit, which has been reported as an error.
 */
bool tl_merge_shards(struct tl_context *c);
/* For a handler that reads no sharded array. Their rows stay where they are. */
void tl_merge_scalar_shards(struct tl_context *c);

/* Any context: has the session thread drain the shards as soon as it can. */
void tl_want_drain(void);

/* In the session thread. Returns the jiffies after which it must be called again, at the latest. */
long tl_merges_serve(void);

#endif
