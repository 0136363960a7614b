/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the rest of the runtime needs of tables, beyond what scripts use in map.h. */
#ifndef TAPLINE_TABLE_H
#define TAPLINE_TABLE_H

#include "map.h"

#define TL_LARGEST_DIRECTORY 8192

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

/* Empties @shard into @master. May set a fault, and then drops the rows that did not fit. */
void tl_table_fold(struct tl_context *c, const struct tl_global *array, struct tl_table *master,
		   struct tl_table *shard);

void tl_table_add_demand(const struct tl_global *array, struct tl_pool_demand *demand);

#endif
