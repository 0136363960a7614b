// SPDX-License-Identifier: GPL-2.0-or-later
/* See map.h. */
#include <linux/minmax.h>

#include "globals.h"
#include "runner.h"
#include "table.h"

#define SEGMENT_BYTES (TL_SEGMENT_BUCKETS * sizeof(struct tl_row *))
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

	demand->largest_block = max3(demand->largest_block, largest,
				     TL_LARGEST_DIRECTORY * sizeof(struct tl_row **));
	demand->usual_row = max(demand->usual_row, fixed + strings * USUAL_STRING_BYTES);
}

static bool grow_directory(struct tl_context *c, struct tl_table *table)
{
	size_t old_bytes = table->directory_size * sizeof(*table->directory);
	u32 size = max(2 * table->directory_size, 4U);
	struct tl_row ***directory;

	if (size > TL_LARGEST_DIRECTORY)
		return false;
	directory = tl_pool_allocate(c, size * sizeof(*directory));
	if (!directory)
		return false;
	if (old_bytes) {
		memcpy(directory, table->directory, old_bytes);
		tl_pool_free(c, table->directory, old_bytes);
	}
	table->directory = directory;
	table->directory_size = size;
	return true;
}

static bool add_segment(struct tl_context *c, struct tl_table *table, u32 number)
{
	struct tl_row **segment = tl_pool_allocate(c, SEGMENT_BYTES);

	if (!segment)
		return false;
	if (number == table->directory_size && !grow_directory(c, table)) {
		tl_pool_free(c, segment, SEGMENT_BYTES);
		return false;
	}
	memset(segment, 0, SEGMENT_BYTES);
	table->directory[number] = segment;
	return true;
}

static bool add_bucket(struct tl_context *c, struct tl_table *table, struct tl_row ***source)
{
	u32 added = table->buckets;

	if (added % TL_SEGMENT_BUCKETS == 0 && !add_segment(c, table, added >> TL_SEGMENT_BITS))
		return false;
	if (added > table->mask)
		table->mask = 2 * table->mask + 1;
	table->buckets++;
	*source = tl_bucket_at(table, added & (table->mask >> 1));
	return true;
}

static bool add_first_buckets(struct tl_context *c, struct tl_table *table, struct tl_row ***source)
{
	if (!add_segment(c, table, 0))
		return false;
	table->buckets = TL_SEGMENT_BUCKETS;
	table->mask = TL_SEGMENT_BUCKETS - 1;
	*source = &table->only_bucket;
	return true;
}

/* Without memory for another segment, the chains just get longer. */
static noinline void split_bucket(struct tl_context *c, const struct tl_global *array,
				  struct tl_table *table)
{
	struct tl_row **source, *row, *next;

	if (!(table->mask ? add_bucket(c, table, &source) : add_first_buckets(c, table, &source)))
		return;
	row = *source;
	for (*source = NULL; row; row = next) {
		struct tl_row **bucket = tl_bucket(array, table, row->hash);

		next = row->next;
		row->next = *bucket;
		*bucket = row;
	}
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

/* The limit is for all the shards together, and an overflow should not wait for the end to show. */
static void watch_shard(const struct tl_global *array, const struct tl_table *shard)
{
	const struct tl_table *master = array->storage;

	if (READ_ONCE(master->rows) + (shard->rows + 1ULL) * num_online_cpus() > array->row_limit)
		tl_want_fold();
}

static noinline bool make_room(struct tl_context *c, const struct tl_global *array,
			       struct tl_table *table)
{
	if (array->sharing == TL_SHARED_SHARDED && table != array->storage)
		watch_shard(array, table);
	if (array->row_count ? count_striped_row(array) : table->rows < array->row_limit)
		return true;
	if (!array->wraps) {
		tl_fail(c, TL_CAUSE_ARRAY_FULL,
			array->has_size ? "Array overflow, check size limit (%u)" :
					  "Array overflow, check MAXMAPENTRIES",
			array->row_limit);
		return false;
	}
	tl_remove(c, array, table, tl_row_of(table->ages.newer));
	return true;
}

/* Takes over @row, which is in no table. False means that a fault is set and @row is freed. */
static __always_inline bool adopt_row(struct tl_context *c, const struct tl_global *array,
				      struct tl_table *table, struct tl_row *row)
{
	if (unlikely(array->row_limit) && !make_room(c, array, table)) {
		tl_pool_free(c, row, row->size);
		return false;
	}
	tl_link_row(table, tl_bucket(array, table, row->hash), row);
	if (unlikely(table->rows > table->buckets))
		split_bucket(c, array, table);
	return true;
}

static size_t string_key_bytes(const struct tl_global *array, const struct tl_value *keys)
{
	size_t bytes = 0;

	for (unsigned int bits = array->string_keys; bits; bits &= bits - 1)
		bytes += tl_padded_length(keys[__ffs(bits)].length);
	return bytes;
}

static void copy_string_keys(const struct tl_global *array, struct tl_row *row,
			     const struct tl_value *keys)
{
	char *to = (char *)row + tl_fixed_row_size(array);

	for (unsigned int bits = array->string_keys; bits; bits &= bits - 1) {
		const struct tl_value *key = &keys[__ffs(bits)];

		row->cells[key - keys] = (s64)(key->length << 32) | (to - (char *)row);
		to = tl_copy_words(to, (struct tl_string){ key->text, key->length });
	}
}

struct tl_row *tl_insert(struct tl_context *c, const struct tl_global *array,
			 struct tl_table *table, u32 hash, const struct tl_value *keys)
{
	size_t size = tl_fixed_row_size(array) + string_key_bytes(array, keys);
	struct tl_row *row = tl_pool_allocate(c, size);

	if (unlikely(!row)) {
		tl_pool_fail(c);
		return NULL;
	}
	row->hash = hash;
	row->size = size;
	for (unsigned int i = 0, count = array->key_count; i < count; i++)
		row->cells[i] = keys[i].number;
	copy_string_keys(array, row, keys);
	tl_clear_value(array, row);
	return adopt_row(c, array, table, row) ? row : NULL;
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

static struct tl_row *find_twin(const struct tl_global *array, struct tl_table *table,
				const struct tl_row *model)
{
	size_t fixed = tl_fixed_row_size(array);
	struct tl_row *row;

	for (row = *tl_bucket(array, table, model->hash); row; row = row->next) {
		if (row->hash == model->hash && row->size == model->size &&
		    !memcmp(row->cells, model->cells, array->key_count * sizeof(s64)) &&
		    !memcmp((const char *)row + fixed, (const char *)model + fixed,
			    row->size - fixed))
			break;
	}
	return row;
}

void tl_table_fold(struct tl_context *c, const struct tl_global *array, struct tl_table *master,
		   struct tl_table *shard)
{
	while (shard->rows) {
		struct tl_row *row = tl_row_of(shard->ages.newer);
		struct tl_row *twin = find_twin(array, master, row);

		tl_unlink_row(array, shard, row);
		if (twin) {
			tl_merge_value(array, tl_row_value(array, twin), tl_row_value(array, row));
			tl_pool_free(c, row, row->size);
		} else {
			adopt_row(c, array, master, row);
		}
		if (shard->rows % 1024 == 0)
			cond_resched();
	}
}
