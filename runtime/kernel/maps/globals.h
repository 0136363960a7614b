/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sets up the script's globals, and reaches their shards. */
#ifndef TAPLINE_KERNEL_MAPS_GLOBALS_H
#define TAPLINE_KERNEL_MAPS_GLOBALS_H

#include "runtime/kernel/maps/pool.h"

/* Sets initial values, before the session starts. A string is cut to the longest allowed. */
int tl_globals_set(const struct tl_setting __user *settings, u32 count);

/* Returns what the arrays may ask of the pool. The contexts must exist already. */
struct tl_pool_demand tl_globals_init(void);

/* Returns one CPU's copy of a sharded global: its value cells, or its table. */
void *tl_in_shard(const struct tl_global *global, int cpu, u32 generation);

/* Names the array with the most rows, and returns about how many it has. Any context will do. */
u64 tl_largest_array(const char **name);

/* Adds one shard's number or statistic to another's. */
void tl_merge_value(const struct tl_global *global, s64 *to, const s64 *from);

#endif
