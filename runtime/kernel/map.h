/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Arrays. A table is a linear hash: it grows by splitting one bucket at each insertion, so no
 * handler ever pays for a whole rehash. Rows never move, and are also listed oldest first.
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
#ifndef TAPLINE_MAP_H
#define TAPLINE_MAP_H

#include "lock.h"
#include "text.h"

#define TL_SEGMENT_BITS 9
#define TL_SEGMENT_BUCKETS (1U << TL_SEGMENT_BITS)

struct tl_age {
	struct tl_age *newer, *older;
};

struct tl_row {
	struct tl_age age;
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
	u32 directory_size;
} __attribute__((__aligned__(64)));

/* The value cells of an array of strings. A literal is referred to, and not copied. */
struct tl_stored_string {
	struct tl_string value;
	char *block;
	size_t block_size;
};

extern u64 tl_hash_seed;

tl_inline u64 tl_hash_number(u64 hash, s64 key)
{
	unsigned __int128 product = (unsigned __int128)(hash ^ (u64)key) * 0x9e3779b97f4a7c15ULL;

	return (u64)product ^ (u64)(product >> 64);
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

tl_inline struct tl_row **tl_bucket(const struct tl_table *table, u32 hash)
{
	u32 index = hash & table->mask;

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

/* Adds a row that holds 0, "" or an empty statistic. NULL means that a fault is set. */
struct tl_row *tl_insert(struct tl_context *c, const struct tl_global *array,
			 struct tl_table *table, u32 hash, const struct tl_value *keys);

void tl_remove(struct tl_context *c, const struct tl_global *array, struct tl_table *table,
	       struct tl_row *row);

/* May set a fault. */
void tl_store_string(struct tl_context *c, s64 *cells, struct tl_string value);

/* For a handler that needs the whole of a striped array. Fails as tl_lock() does. */
bool tl_lock_stripes(struct tl_context *c, struct tl_table *tables);
void tl_unlock_stripes(struct tl_table *tables);

#endif
