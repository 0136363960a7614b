// SPDX-License-Identifier: GPL-2.0-or-later
/* Grows tables, and adds, removes and merges their rows. map.h gives the layout. */
#include <linux/minmax.h>

#include "runtime/kernel/core/cpu_state.h"
#include "runtime/kernel/maps/globals.h"
#include "runtime/kernel/maps/table.h"

#define SEGMENT_BYTES (TL_SEGMENT_BUCKETS * sizeof(struct tl_row *))
#define LARGEST_DIRECTORY 8192
#define USUAL_STRING_BYTES TASK_COMM_LEN

u64 tl_hash_seed __read_mostly;

void tl_table_init(struct tl_table *table)
{
	*table = (struct tl_table){
		.buckets = 1,
		.directory = &table->only_segment,
		.only_segment = &table->only_bucket,
		.ages = { &table->ages, &table->ages },
	};
}

void tl_table_add_demand(const struct tl_global *array, struct tl_pool_demand *demand)
{
	size_t fixed = tl_fixed_row_size(array);
	size_t largest = fixed + array->key_count * tl_padded_length(tl_program.max_string);
	size_t strings = hweight16(array->string_keys) + (array->type == TL_STRING);

	demand->largest_row = max(demand->largest_row, largest);
	demand->usual_row = max(demand->usual_row, fixed + strings * USUAL_STRING_BYTES);
}

static bool needs_segment(const struct tl_table *table)
{
	return !table->mask || table->buckets % TL_SEGMENT_BUCKETS == 0;
}

/* Returns the bytes of the directory that a new segment needs, or 0 if the present one will do. */
static size_t directory_growth(const struct tl_table *table)
{
	if (table->buckets >> TL_SEGMENT_BITS < table->directory_size)
		return 0;
	return max(2 * table->directory_size, 4U) * sizeof(*table->directory);
}

static bool has_most_buckets(const struct tl_table *table)
{
	size_t bytes = directory_growth(table);

	return bytes > LARGEST_DIRECTORY * sizeof(*table->directory) ||
	       bytes + SEGMENT_BYTES > tl_pool_largest_block();
}

size_t tl_table_growth(const struct tl_table *table)
{
	if (!needs_segment(table) || has_most_buckets(table))
		return 0;
	return SEGMENT_BYTES + directory_growth(table);
}

static void *allocate_buckets(struct tl_context *c, struct tl_span *span, size_t size)
{
	if (!span)
		return tl_pool_allocate(c, size);
	if (size > tl_span_size(span))
		return NULL;
	span->end -= size;
	return span->end;
}

static bool grow_directory(struct tl_context *c, struct tl_table *table, struct tl_span *span)
{
	size_t old_bytes = table->directory_size * sizeof(*table->directory);
	size_t bytes = directory_growth(table);
	struct tl_row ***directory = allocate_buckets(c, span, bytes);

	if (!directory)
		return false;
	memcpy(directory, table->directory, old_bytes ?: sizeof(*directory));
	if (old_bytes && !span)
		tl_pool_free(c, table->directory, old_bytes);
	table->directory = directory;
	table->directory_size = bytes / sizeof(*directory);
	return true;
}

/* This is rare, and inline it would make every split save more registers. */
static noinline bool add_segment(struct tl_context *c, struct tl_table *table, struct tl_span *span)
{
	struct tl_row **segment;

	if (has_most_buckets(table) || (directory_growth(table) && !grow_directory(c, table, span)))
		return false;
	segment = allocate_buckets(c, span, SEGMENT_BYTES);
	if (!segment)
		return false;
	memset(segment, 0, SEGMENT_BYTES);
	table->directory[table->buckets >> TL_SEGMENT_BITS] = segment;
	return true;
}

/* Returns the bucket whose rows must be dealt out again. */
static struct tl_row **add_bucket(struct tl_table *table)
{
	u32 added = table->buckets;

	if (!table->mask) {
		table->buckets = TL_SEGMENT_BUCKETS;
		table->mask = TL_SEGMENT_BUCKETS - 1;
		return &table->only_bucket;
	}
	if (added > table->mask)
		table->mask = 2 * table->mask + 1;
	table->buckets++;
	return tl_bucket_at(table, added & (table->mask >> 1));
}

noinline bool tl_table_split(struct tl_context *c, const struct tl_global *array,
			     struct tl_table *table, struct tl_span *span)
{
	struct tl_row **source, *row, *next;

	if (needs_segment(table) && !add_segment(c, table, span))
		return has_most_buckets(table);
	source = add_bucket(table);
	row = *source;
	for (*source = NULL; row; row = next) {
		struct tl_row **bucket = tl_bucket(array, table, row->hash);

		next = row->next;
		row->next = *bucket;
		*bucket = row;
	}
	return true;
}

static void free_stored_string(struct tl_context *c, struct tl_stored_string *stored)
{
	if (stored->block)
		tl_pool_free(c, stored->block, stored->block_size);
}

void tl_remove(struct tl_context *c, const struct tl_global *array, struct tl_table *table,
	       struct tl_row *row)
{
	tl_unlink_row(array, table, row);
	if (array->row_count)
		__atomic_sub_fetch(&array->row_count->rows, 1, __ATOMIC_RELAXED);
	if (array->type == TL_STRING)
		free_stored_string(c, (struct tl_stored_string *)tl_row_value(array, row));
	tl_pool_free(c, row, row->size);
}

static bool count_striped_row(const struct tl_global *array)
{
	u32 rows = READ_ONCE(array->row_count->rows);

	while (rows < array->row_limit) {
		if (try_cmpxchg(&array->row_count->rows, &rows, rows + 1))
			return true;
	}
	return false;
}

void tl_fail_for_overflow(struct tl_context *c, const struct tl_global *array)
{
	tl_fail(c, TL_CAUSE_ARRAY_FULL,
		array->has_size ? "Array overflow, check size limit (%u)" :
				  "Array overflow, check MAXMAPENTRIES",
		array->row_limit);
}

static noinline bool make_room(struct tl_context *c, const struct tl_global *array,
			       struct tl_table *table)
{
	if (array->row_count ? count_striped_row(array) : table->rows < array->row_limit)
		return true;
	if (!array->wraps) {
		tl_fail_for_overflow(c, array);
		return false;
	}
	tl_remove(c, array, table, tl_row_of(table->ages.newer));
	return true;
}

__always_inline size_t tl_row_size(const struct tl_global *array, const struct tl_value *keys)
{
	size_t bytes = tl_fixed_row_size(array);

	for (unsigned int bits = array->string_keys; bits; bits &= bits - 1)
		bytes += tl_padded_length(keys[__ffs(bits)].length);
	return bytes;
}

static __always_inline void copy_string_keys(const struct tl_global *array, struct tl_row *row,
					     const struct tl_value *keys)
{
	char *to = (char *)row + tl_fixed_row_size(array);

	for (unsigned int bits = array->string_keys; bits; bits &= bits - 1) {
		const struct tl_value *key = &keys[__ffs(bits)];

		row->cells[key - keys] = (s64)(key->length << 32) | (to - (char *)row);
		to = tl_copy_words(to, (struct tl_string){ key->text, key->length });
	}
}

__always_inline void tl_row_init(const struct tl_global *array, struct tl_row *row, size_t size,
				 u32 hash, const struct tl_value *keys)
{
	row->hash = hash;
	row->size = size;
	for (unsigned int i = 0, count = array->key_count; i < count; i++)
		row->cells[i] = keys[i].number;
	copy_string_keys(array, row, keys);
	tl_clear_value(array, row);
}

struct tl_row *tl_insert(struct tl_context *c, const struct tl_global *array,
			 struct tl_table *table, u32 hash, const struct tl_value *keys)
{
	size_t size = tl_row_size(array, keys);
	struct tl_row *row = tl_pool_allocate(c, size);

	if (unlikely(!row)) {
		tl_pool_fail(c);
		return NULL;
	}
	/* The keys may be borrowed from the row that makes room for this one. */
	tl_row_init(array, row, size, hash, keys);
	if (unlikely(array->row_limit) && !make_room(c, array, table)) {
		tl_pool_free(c, row, size);
		return NULL;
	}
	tl_link_row(table, tl_bucket(array, table, hash), row);
	if (unlikely(table->rows > table->buckets))
		tl_table_split(c, array, table, NULL);
	return row;
}

void tl_store_string(struct tl_context *c, s64 *cells, struct tl_string value)
{
	struct tl_stored_string *stored = (struct tl_stored_string *)cells;
	size_t size = tl_padded_length(value.length);

	if (!tl_is_literal(value) && size > stored->block_size) {
		char *block = tl_pool_allocate(c, size);

		if (!block) {
			tl_pool_fail(c);
			return;
		}
		free_stored_string(c, stored);
		stored->block = block;
		stored->block_size = size;
	}
	stored->value = tl_keep(stored->block, value);
}

/* Rows are a few words long, too few for memcmp() and memcpy() to pay. */
static __always_inline bool have_same_cells(const struct tl_row *a, const struct tl_row *b,
					    size_t first, size_t end)
{
	while (first < end && a->cells[first] == b->cells[first])
		first++;
	return first == end;
}

static size_t count_cells(const struct tl_row *row)
{
	return (row->size - sizeof(*row)) / sizeof(s64);
}

struct tl_row *tl_table_find_row(const struct tl_global *array, struct tl_table *table,
				 const struct tl_row *model)
{
	size_t key_text = array->key_count + array->value_cells;
	struct tl_row *row;

	for (row = *tl_bucket(array, table, model->hash); row; row = row->next) {
		if (row->hash == model->hash && row->size == model->size &&
		    have_same_cells(row, model, 0, array->key_count) &&
		    have_same_cells(row, model, key_text, count_cells(row)))
			break;
	}
	return row;
}

bool tl_table_merge(struct tl_context *c, const struct tl_global *array, struct tl_table *table,
		    struct tl_row *row)
{
	struct tl_row *target = tl_table_find_row(array, table, row);

	if (target) {
		tl_merge_value(array, tl_row_value(array, target), tl_row_value(array, row));
		return true;
	}
	if (table->rows >= table->buckets && !tl_table_split(c, array, table, NULL))
		return false;
	target = tl_pool_allocate(c, row->size);
	if (!target)
		return false;
	target->hash = row->hash;
	target->size = row->size;
	for (size_t i = 0, count = count_cells(row); i < count; i++)
		WRITE_ONCE(target->cells[i], row->cells[i]);
	tl_link_row(table, tl_bucket(array, table, row->hash), target);
	return true;
}

static void unlock_first_stripes(struct tl_table *tables, unsigned int count)
{
	while (count--)
		tl_unlock(&tables[count].lock);
}

bool tl_lock_stripes(struct tl_context *c, struct tl_table *tables)
{
	for (unsigned int i = 0; i < TL_STRIPES; i++) {
		if (!tl_lock(c, &tables[i].lock)) {
			unlock_first_stripes(tables, i);
			return false;
		}
	}
	return true;
}

void tl_unlock_stripes(struct tl_table *tables)
{
	unlock_first_stripes(tables, TL_STRIPES);
}
