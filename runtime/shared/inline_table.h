/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads a struct tl_inline_table. */
#ifndef TAPLINE_SHARED_INLINE_TABLE_H
#define TAPLINE_SHARED_INLINE_TABLE_H

#include "runtime/abi/report_abi.h"
#include "runtime/shared/search.h"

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

/* Returns NULL if @number is 0. */
static inline const struct tl_inlined_call *tl_inlined_call(const struct tl_inline_table *table,
							    u32 number)
{
	return number ? tl_inlined_calls(table) + number - 1 : NULL;
}

/* Returns the innermost call at @distance, or NULL. */
static inline const struct tl_inlined_call *tl_inlined_call_at(const struct tl_inline_table *table,
							       u64 distance)
{
	const struct tl_inline_range *ranges = tl_inline_ranges(table);
	size_t count = TL_UPPER_BOUND(ranges, table->range_count, distance, distance);

	return tl_inlined_call(table, count ? ranges[count - 1].call : 0);
}

#endif
