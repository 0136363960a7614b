/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Arrays. A table is a linear hash: it grows by splitting one bucket at each insertion, so no
 * handler ever pays for a whole rehash. Rows never move, and are also listed oldest first. Until it
 * has had two rows at once, a table holds its only bucket itself: most stripes never have more.
 *
 *   directory -> segment -> row -> row
 *                           | header | a cell for each key | value cells | bytes of string keys |
 *
 * The cell of a string key holds its length above the offset of its bytes in the row. So equal
 * keys give equal cells and equal bytes, in any table of one array.
 *
 * Generated code hashes and searches inline, for the keys that its array has. Whoever calls a
 * function here holds the table's lock or is its only user.
 */
#ifndef TAPLINE_KERNEL_MAPS_MAP_H
#define TAPLINE_KERNEL_MAPS_MAP_H

#include "runtime/kernel/arch/multiply.h"
#include "runtime/kernel/core/lock.h"
#include "runtime/kernel/core/text.h"
#include "runtime/kernel/maps/pool.h"

#define TL_SEGMENT_BITS 9
#define TL_SEGMENT_BUCKETS (1U << TL_SEGMENT_BITS)

struct tl_age {
	struct tl_age *newer, *older;
};

struct tl_row {
	union {
		struct tl_age age;
		/*
		 * A shard's row has this instead, since its arena gives the order. Spilling clears
		 * it.
		 */
		const struct tl_global *array;
	};
	struct tl_row *next;
	u32 hash;
	u32 size;
	s64 cells[];
};

struct tl_table {
	struct tl_lock lock;
	u32 mask; /* one less than the power of two that the buckets are growing to */
	u32 buckets;
	u32 rows;
	struct tl_row ***directory;
	struct tl_age ages;
	u32 directory_size; /* 0 while it leads to only_bucket */
	struct tl_row **only_segment, *only_bucket;
} __attribute__((__aligned__(64)));

struct tl_row_count {
	u32 rows;
} __attribute__((__aligned__(64)));

/* These are the value cells of an array of strings. A literal is referred to, and not copied. */
struct tl_stored_string {
	struct tl_string value;
	char *block;
	size_t block_size;
};

extern u64 tl_hash_seed;

tl_inline u64 tl_hash_number(u64 hash, s64 key)
{
	return tl_mixed_product(hash ^ (u64)key, 0x9e3779b97f4a7c15ULL);
}

tl_inline u64 tl_hash_string(u64 hash, struct tl_string key)
{
	size_t i = 0;

	do {
		hash = tl_hash_number(hash, (s64)tl_word(key.text, i));
		i += 8;
	} while (i < key.length);
	return hash;
}

tl_inline struct tl_row **tl_bucket_at(const struct tl_table *table, u32 index)
{
	return &table->directory[index >> TL_SEGMENT_BITS][index & (TL_SEGMENT_BUCKETS - 1)];
}

tl_inline struct tl_row **tl_bucket(const struct tl_global *array, struct tl_table *table, u32 hash)
{
	u32 index = hash & table->mask;

	/* Most stripes have one bucket, and generated code knows at compile time if this is one. */
	if (__builtin_constant_p(array->sharing) && array->sharing == TL_SHARED_STRIPED &&
	    tl_likely(!table->mask))
		return &table->only_bucket;
	if (index >= table->buckets)
		index &= table->mask >> 1;
	return tl_bucket_at(table, index);
}

tl_inline struct tl_string tl_string_key(const struct tl_row *row, unsigned int key)
{
	return (struct tl_string){ (const char *)row + (u32)row->cells[key],
				   (u64)row->cells[key] >> 32 };
}

tl_inline struct tl_table *tl_stripe(struct tl_table *tables, s64 thread)
{
	return &tables[(u64)thread % TL_STRIPES];
}

tl_inline struct tl_string tl_stored_string(const s64 *cells)
{
	return ((const struct tl_stored_string *)cells)->value;
}

/* Returns the size of a row without the bytes of its string keys. */
tl_inline size_t tl_fixed_row_size(const struct tl_global *array)
{
	return sizeof(struct tl_row) + (array->key_count + array->value_cells) * sizeof(s64);
}

tl_inline void tl_clear_value(const struct tl_global *array, struct tl_row *row)
{
	volatile s64 *cells = row->cells + array->key_count;

	/* There is mostly one cell, too few for the memset() that gcc would call. */
	for (unsigned int i = 0, count = array->value_cells; i < count; i++)
		cells[i] = 0;
	if (array->type == TL_STRING)
		((struct tl_stored_string *)cells)->value = TL_EMPTY;
}

tl_inline void tl_chain_row(struct tl_table *table, struct tl_row **bucket, struct tl_row *row)
{
	table->rows++;
	row->next = *bucket;
	*bucket = row;
}

tl_inline void tl_link_row(struct tl_table *table, struct tl_row **bucket, struct tl_row *row)
{
	struct tl_age *newest = table->ages.older;

	tl_chain_row(table, bucket, row);
	row->age = (struct tl_age){ .newer = &table->ages, .older = newest };
	newest->newer = table->ages.older = &row->age;
}

tl_inline void tl_unchain_row(const struct tl_global *array, struct tl_table *table,
			      struct tl_row *row)
{
	struct tl_row **link = tl_bucket(array, table, row->hash);

	while (tl_unlikely(*link != row))
		link = &(*link)->next;
	*link = row->next;
	table->rows--;
}

tl_inline void tl_unlink_row(const struct tl_global *array, struct tl_table *table,
			     struct tl_row *row)
{
	struct tl_age age = row->age;

	tl_unchain_row(array, table, row);
	age.older->newer = age.newer;
	age.newer->older = age.older;
}

/* Adds a row that holds 0, "" or an empty statistic. Returns NULL if a fault is set. */
struct tl_row *tl_insert(struct tl_context *c, const struct tl_global *array,
			 struct tl_table *table, u32 hash, const struct tl_value *keys);

/* Does what tl_insert() does, for a sharded array. It may spill the shard's other rows. */
struct tl_row *tl_shard_insert(struct tl_context *c, const struct tl_global *array,
			       struct tl_table *table, u32 hash, const struct tl_value *keys);

void tl_remove(struct tl_context *c, const struct tl_global *array, struct tl_table *table,
	       struct tl_row *row);

/*
 * Rows that come and go with each call or request are mostly small, and keyed by numbers. Generated
 * code adds and removes those itself, where all of @array is constant. A shard's are in an arena.
 */
tl_inline bool tl_has_plain_rows(const struct tl_global *array)
{
	return array->sharing != TL_SHARED_SHARDED && !array->string_keys && !array->row_limit &&
	       tl_is_fine_size(tl_fixed_row_size(array));
}

tl_inline struct tl_free_list *tl_plain_rows(struct tl_context *c, const struct tl_global *array)
{
	return &c->free_lists[tl_fine_class(tl_fixed_row_size(array))];
}

tl_inline bool tl_can_insert_plain(struct tl_context *c, const struct tl_global *array,
				   const struct tl_table *table)
{
	return tl_has_plain_rows(array) &&
	       tl_likely(table->rows < table->buckets && tl_plain_rows(c, array)->loaded);
}

/* The caller sets the keys. */
tl_inline struct tl_row *tl_insert_plain(struct tl_context *c, const struct tl_global *array,
					 struct tl_table *table, struct tl_row **bucket, u32 hash)
{
	struct tl_row *row = tl_free_list_take(tl_plain_rows(c, array));

	tl_link_row(table, bucket, row);
	row->hash = hash;
	row->size = (u32)tl_fixed_row_size(array);
	tl_clear_value(array, row);
	return row;
}

/* Does what tl_remove() does, inline where it can. */
tl_inline void tl_delete(struct tl_context *c, const struct tl_global *array,
			 struct tl_table *table, struct tl_row *row)
{
	if (tl_has_plain_rows(array) && array->type != TL_STRING) {
		tl_unlink_row(array, table, row);
		tl_free_list_give(c, tl_plain_rows(c, array), row);
	} else {
		tl_remove(c, array, table, row);
	}
}

/* This may set a fault. */
void tl_store_string(struct tl_context *c, s64 *cells, struct tl_string value);

/* Locks the whole of a striped array. It fails as tl_lock() does. */
bool tl_lock_stripes(struct tl_context *c, struct tl_table *tables);
void tl_unlock_stripes(struct tl_table *tables);

#endif
