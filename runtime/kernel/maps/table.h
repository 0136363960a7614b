/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the rest of the runtime needs of tables, beyond what scripts use in map.h. */
#ifndef TAPLINE_KERNEL_MAPS_TABLE_H
#define TAPLINE_KERNEL_MAPS_TABLE_H

#include "runtime/kernel/maps/map.h"

static inline struct tl_row *tl_row_of(struct tl_age *age)
{
	return (struct tl_row *)age;
}

static inline s64 *tl_row_value(const struct tl_global *array, struct tl_row *row)
{
	return row->cells + array->key_count;
}

static inline unsigned int tl_table_count(const struct tl_global *array)
{
	return array->sharing == TL_SHARED_STRIPED ? TL_STRIPES : 1;
}

void tl_table_init(struct tl_table *table);

/* These are the two halves of making a row, for a caller that has memory of its own. */
size_t tl_row_size(const struct tl_global *array, const struct tl_value *keys);
void tl_row_init(const struct tl_global *array, struct tl_row *row, size_t size, u32 hash,
		 const struct tl_value *keys);

/* Returns the bytes that tl_table_split() will take. */
size_t tl_table_growth(const struct tl_table *table);

/*
 * Adds a bucket, in memory from the end of @span, or from the pool if that is NULL. False means
 * that there was none, and the chains just get longer.
 */
bool tl_table_split(struct tl_context *c, const struct tl_global *array, struct tl_table *table,
		    struct tl_span *span);

/*
 * Returns the row with the same keys as @model, which is from another table of the array, or NULL.
 */
struct tl_row *tl_table_find_row(const struct tl_global *array, struct tl_table *table,
				 const struct tl_row *model);

/*
 * Adds @row's value to the row with the same keys, or else adds a copy of it, whatever the array's
 * limit. False means that there was no memory; nothing is added, and no fault is set.
 */
bool tl_table_merge(struct tl_context *c, const struct tl_global *array, struct tl_table *table,
		    struct tl_row *row);

void tl_fail_for_overflow(struct tl_context *c, const struct tl_global *array);

void tl_table_add_demand(const struct tl_global *array, struct tl_pool_demand *demand);

#endif
