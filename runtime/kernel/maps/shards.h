/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * How handlers share globals without a lock.
 *
 * The translator shards a global that probes only add to. Each CPU then has its own copy, a shard,
 * and adds to it with no lock. The session thread reads a master copy.
 *
 * Each CPU has two generations of shards, and tl_generation says which one is in use. To merge, the
 * session thread switches the generation and interrupts the CPUs that had hits, which waits out
 * their handlers. Then it adds the old shards to the master. Later hits go to the new generation,
 * so a script that prints and clears loses none. A drain is a merge whose purpose is to get the
 * shards' memory back.
 *
 * A key that many CPUs see has a row on each. So when memory is under pressure (pool.h), a shard
 * stops growing. Its CPU spills the newest rows into the master, under a lock, and uses their space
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
/* Merges for a handler that reads no sharded array, and leaves the arrays' rows in their shards. */
void tl_merge_scalar_shards(struct tl_context *c);

/* Any context: has the session thread drain the shards as soon as it can. */
void tl_want_drain(void);

/*
 * The session thread calls this. It returns the jiffies after which it must be called again, at the
 * latest.
 */
long tl_merges_serve(void);

#endif
