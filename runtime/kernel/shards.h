/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Brings what the CPUs add to their shards into the master copy of each global.
 *
 * A fold, in the session thread, switches the generation and merges the old shards. A drain is a
 * fold whose purpose is to get their memory back.
 *
 * A key that many CPUs see has a row on each. So when memory is under pressure (pool.h) a shard
 * stops growing: its CPU spills the newest rows into the master, under a lock, and uses their place
 * again. That needs no other thread, however fast the rows come. While a handler of the session
 * thread has claimed the master, spills go to the array's backlog, which all CPUs share.
 */
#ifndef TAPLINE_SHARDS_H
#define TAPLINE_SHARDS_H

#include "context.h"

/* The session thread calls this after each handler: see tl_master_claim(). */
void tl_master_release(void);

/* Any context: has the session thread drain the shards as soon as it can. */
void tl_want_drain(void);

/* In the session thread. Returns the jiffies after which it must be called again, at the latest. */
long tl_folds_serve(void);

#endif
