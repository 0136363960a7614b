// SPDX-License-Identifier: GPL-2.0-or-later
/* Extracts results from statistics. */
#include <linux/math64.h>

#include "runtime/kernel/maps/stat.h"

void tl_stat_require(struct tl_context *c, const s64 *stat)
{
	if (!stat || !stat[TL_STAT_COUNT])
		tl_fail(c, TL_CAUSE_EMPTY_STATISTIC, "empty aggregate");
}

/* This does long division, because the kernel exports no 128-bit divide. */
static unsigned __int128 divide_wide(unsigned __int128 dividend, u64 divisor)
{
	unsigned __int128 remainder = 0;

	for (int bit = 0; bit < 128; bit++) {
		remainder = remainder << 1 | dividend >> 127;
		dividend <<= 1;
		if (remainder >= divisor) {
			remainder -= divisor;
			dividend |= 1;
		}
	}
	return dividend;
}

/* Returns the sample variance, rounded down. It is exact unless the sum itself has overflowed. */
static s64 variance(const s64 *stat)
{
	unsigned __int128 squares = *(const tl_squares *)(stat + TL_STAT_CELLS);
	unsigned __int128 sum_squared = (__int128)stat[TL_STAT_SUM] * stat[TL_STAT_SUM];
	u64 count = stat[TL_STAT_COUNT];

	if (count < 2)
		return 0;
	return (s64)divide_wide(squares - divide_wide(sum_squared + count - 1, count), count - 1);
}

s64 tl_stat_extract(struct tl_context *c, const s64 *stat, enum tl_extractor extractor)
{
	tl_stat_require(c, stat);
	if (c->fault)
		return 0;
	switch (extractor) {
	case TL_EXTRACT_COUNT:
		return stat[TL_STAT_COUNT];
	case TL_EXTRACT_SUM:
		return stat[TL_STAT_SUM];
	case TL_EXTRACT_MIN:
		return stat[TL_STAT_MIN];
	case TL_EXTRACT_MAX:
		return stat[TL_STAT_MAX];
	case TL_EXTRACT_AVG:
		return stat[TL_STAT_SUM] / stat[TL_STAT_COUNT];
	case TL_EXTRACT_VARIANCE:
		return variance(stat);
	}
	return 0;
}

s64 tl_bucket_count(struct tl_context *c, const s64 *counts, u32 buckets, s64 index)
{
	if (index >= 0 && index < buckets)
		return counts[index];
	tl_fail(c, TL_CAUSE_RANGE, "histogram index out of range");
	return 0;
}
