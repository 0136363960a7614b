/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reading a struct tl_inline_table. */
#ifndef TAPLINE_SHARED_INLINE_TABLE_H
#define TAPLINE_SHARED_INLINE_TABLE_H

#include "runtime/abi/report_abi.h"

static inline const struct tl_inline_range *tl_inline_ranges(const struct tl_inline_table *table)
{
	return (const void *)(table + 1);
}

static inline const struct tl_inlined_call *tl_inlined_calls(const struct tl_inline_table *table)
{
	return (const void *)(tl_inline_ranges(table) + table->range_count);
}

static inline const char *tl_inline_names(const struct tl_inline_table *table)
{
	return (const char *)(tl_inlined_calls(table) + table->call_count);
}

/* NULL for @number 0. */
static inline const struct tl_inlined_call *tl_inlined_call(const struct tl_inline_table *table,
							    u32 number)
{
	return number ? tl_inlined_calls(table) + number - 1 : NULL;
}

/* The innermost, or NULL. */
static inline const struct tl_inlined_call *tl_inlined_call_at(const struct tl_inline_table *table,
							       u64 distance)
{
	const struct tl_inline_range *ranges = tl_inline_ranges(table);
	u32 low = 0, high = table->range_count;

	while (low < high) {
		u32 middle = low + (high - low) / 2;

		if (ranges[middle].distance <= distance)
			low = middle + 1;
		else
			high = middle;
	}
	return tl_inlined_call(table, low ? ranges[low - 1].call : 0);
}

#endif
