/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Statistics. One is a run of cells, all zero when it is empty: the four below, two more for the
 * sum of squares if the script asks for @variance, and then its histogram's buckets, if any.
 */
#ifndef TAPLINE_KERNEL_MAPS_STAT_H
#define TAPLINE_KERNEL_MAPS_STAT_H

#include "runtime/kernel/core/context.h"

enum tl_stat_cell {
	TL_STAT_COUNT,
	TL_STAT_SUM,
	TL_STAT_MIN,
	TL_STAT_MAX,
	TL_STAT_CELLS,
};

#define TL_SQUARES_CELLS 2

enum tl_extractor {
	TL_EXTRACT_COUNT,
	TL_EXTRACT_SUM,
	TL_EXTRACT_MIN,
	TL_EXTRACT_MAX,
	TL_EXTRACT_AVG,
	TL_EXTRACT_VARIANCE,
};

/* Cells are only aligned to eight bytes. */
typedef unsigned __int128 __attribute__((__aligned__(8))) tl_squares;

tl_inline void tl_stat_add(s64 *stat, s64 value)
{
	if (tl_unlikely(!stat[TL_STAT_COUNT]++))
		stat[TL_STAT_MIN] = stat[TL_STAT_MAX] = value;
	stat[TL_STAT_SUM] += value;
	if (value < stat[TL_STAT_MIN])
		stat[TL_STAT_MIN] = value;
	if (value > stat[TL_STAT_MAX])
		stat[TL_STAT_MAX] = value;
}

tl_inline void tl_stat_add_square(s64 *stat, s64 value)
{
	*(tl_squares *)(stat + TL_STAT_CELLS) += (unsigned __int128)((__int128)value * value);
}

tl_inline u32 tl_log_bucket(s64 value)
{
	if (tl_likely(value > 0))
		return TL_LOG_ZERO_BUCKET + 64 - (u32)__builtin_clzll((u64)value);
	if (value < 0)
		return TL_LOG_ZERO_BUCKET - 64 + (u32)__builtin_clzll(-(u64)value);
	return TL_LOG_ZERO_BUCKET;
}

tl_inline u32 tl_linear_bucket(s64 value, s64 low, s64 step, u32 buckets)
{
	u64 index;

	if (value < low)
		return 0;
	index = ((u64)value - (u64)low) / (u64)step;
	return index < buckets - 2 ? (u32)index + 1 : buckets - 1;
}

/* In these three, a NULL @stat is an empty one. The last two set a fault if it is empty. */
tl_inline s64 tl_stat_total(const s64 *stat, enum tl_stat_cell cell)
{
	return stat ? stat[cell] : 0;
}

s64 tl_stat_extract(struct tl_context *c, const s64 *stat, enum tl_extractor extractor);
void tl_stat_require(struct tl_context *c, const s64 *stat);

/* This may set a fault. */
s64 tl_bucket_count(struct tl_context *c, const s64 *counts, u32 buckets, s64 index);

#endif
