// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * foreach goes over a list of rows made as it starts, so loops over one array can nest, each in its
 * own order. With a limit, only the best rows so far are kept, so a top ten needs little room.
 */
#include <linux/minmax.h>
#include <linux/swab.h>

#include "runtime/kernel/core/cpu_state.h"
#include "runtime/kernel/core/thread.h"
#include "runtime/kernel/maps/stat.h"
#include "runtime/kernel/maps/table.h"
#include "runtime/kernel/maps/walk.h"

#define ROWS_PER_ACTION 256
#define SMALLEST_LIST 64

struct row_cursor {
	const struct tl_global *array;
	const struct tl_slice *slice;
	struct tl_table *table, *last_table;
	struct tl_age *next;
	unsigned int visited;
};

static struct row_cursor first_row(const struct tl_global *array, const struct tl_slice *slice)
{
	struct tl_table *tables = array->storage;

	return (struct row_cursor){
		.array = array,
		.slice = slice,
		.table = tables,
		.last_table = tables + tl_table_count(array) - 1,
		.next = tables->ages.newer,
	};
}

static bool in_slice(const struct tl_global *array, const struct tl_slice *slice,
		     const struct tl_row *row)
{
	for (unsigned int bits = slice ? slice->fixed : 0; bits; bits &= bits - 1) {
		unsigned int i = __ffs(bits);
		bool equal = array->string_keys & BIT(i) ?
				     tl_text_equals(slice->keys[i].text, tl_string_key(row, i)) :
				     slice->keys[i].number == row->cells[i];

		if (!equal)
			return false;
	}
	return true;
}

/* Returns NULL at the end, and after a fault. The caller may remove the row from cursor->table. */
static struct tl_row *next_row(struct tl_context *c, struct row_cursor *cursor)
{
	while (!c->fault) {
		struct tl_row *row = tl_row_of(cursor->next);

		if (cursor->next == &cursor->table->ages) {
			if (cursor->table == cursor->last_table)
				break;
			cursor->table++;
			cursor->next = cursor->table->ages.newer;
			continue;
		}
		cursor->next = row->age.newer;
		if (++cursor->visited % ROWS_PER_ACTION == 0)
			tl_spend(c, 1);
		if (in_slice(cursor->array, cursor->slice, row))
			return row;
	}
	return NULL;
}

bool tl_has_rows(struct tl_context *c, const struct tl_global *array, const struct tl_slice *slice)
{
	struct row_cursor cursor = first_row(array, slice);

	return next_row(c, &cursor);
}

void tl_remove_rows(struct tl_context *c, const struct tl_global *array,
		    const struct tl_slice *slice)
{
	struct row_cursor cursor = first_row(array, slice);
	struct tl_row *row;

	while ((row = next_row(c, &cursor)))
		tl_remove(c, array, cursor.table, row);
}

struct sort {
	const struct tl_global *array;
	struct tl_order order;
	bool by_string;
};

static struct tl_string sort_string(const struct sort *sort, struct tl_row *row)
{
	if (sort->order.column == TL_SORT_BY_VALUE)
		return tl_stored_string(tl_row_value(sort->array, row));
	return tl_string_key(row, sort->order.column);
}

static s64 sort_number(struct tl_context *c, const struct sort *sort, struct tl_row *row)
{
	const s64 *value = tl_row_value(sort->array, row);

	if (sort->order.column != TL_SORT_BY_VALUE)
		return row->cells[sort->order.column];
	return sort->array->type == TL_STAT ? tl_stat_extract(c, value, sort->order.extractor) :
					      *value;
}

/*
 * Ranks compare as unsigned numbers in the order wanted. A string ranks by its first eight bytes.
 */
static u64 rank_row(struct tl_context *c, const struct sort *sort, struct tl_row *row)
{
	u64 rank = sort->by_string ? swab64(tl_word(sort_string(sort, row).text, 0)) :
				     (u64)sort_number(c, sort, row) ^ BIT_ULL(63);

	return sort->order.descending ? ~rank : rank;
}

static bool sorts_before(const struct sort *sort, const struct tl_walk_entry *a,
			 const struct tl_walk_entry *b)
{
	int order;

	if (a->rank != b->rank || !sort->by_string)
		return a->rank < b->rank;
	order = tl_compare(sort_string(sort, a->row), sort_string(sort, b->row));
	return sort->order.descending ? order > 0 : order < 0;
}

static void merge_runs(const struct sort *sort, struct tl_walk_entry *to,
		       const struct tl_walk_entry *left, size_t left_count, size_t count)
{
	const struct tl_walk_entry *middle = left + left_count, *end = left + count;
	const struct tl_walk_entry *right = middle;

	while (left < middle && right < end)
		*to++ = sorts_before(sort, right, left) ? *right++ : *left++;
	while (left < middle)
		*to++ = *left++;
	while (right < end)
		*to++ = *right++;
}

/* The kernel's sort() is neither stable nor able to stop for a budget. */
static void merge_sort(struct tl_context *c, const struct sort *sort, struct tl_walk_entry *entries,
		       struct tl_walk_entry *spare, size_t count)
{
	struct tl_walk_entry *from = entries, *to = spare;

	for (size_t run = 1; run < count; run *= 2) {
		if (!tl_spend(c, count / ROWS_PER_ACTION))
			return;
		for (size_t i = 0; i < count; i += 2 * run)
			merge_runs(sort, to + i, from + i, min(run, count - i),
				   min(2 * run, count - i));
		swap(from, to);
	}
	if (from != entries)
		memcpy(entries, from, count * sizeof(*entries));
}

static struct tl_walk_entry *reserve_entries(struct tl_context *c, size_t count)
{
	count += c->walk_top;
	if (tl_is_thread(c) ? tl_thread_reserve_walk(c, count) :
			      count <= tl_cpu_state_of(c)->walk_capacity)
		return c->walk_entries + c->walk_top;
	tl_fail(c, tl_is_thread(c) ? TL_CAUSE_MEMORY : TL_CAUSE_WALK,
		"no room to list the rows of a foreach");
	return NULL;
}

static size_t list_unsorted(struct tl_context *c, struct row_cursor *cursor, size_t wanted)
{
	struct tl_walk_entry *entries = reserve_entries(c, wanted);
	struct tl_row *row;
	size_t count = 0;

	while (entries && count < wanted && (row = next_row(c, cursor)))
		entries[count++].row = row;
	return count;
}

static size_t list_sorted(struct tl_context *c, struct row_cursor *cursor, const struct sort *sort,
			  size_t rows, size_t wanted)
{
	size_t room = min(rows, max_t(size_t, 2 * wanted, SMALLEST_LIST));
	struct tl_walk_entry *entries = reserve_entries(c, 2 * room);
	struct tl_row *row;
	size_t count = 0;
	bool culled = false;

	if (!entries)
		return 0;
	while ((row = next_row(c, cursor))) {
		struct tl_walk_entry entry = { .rank = rank_row(c, sort, row), .row = row };

		if (count == room) {
			merge_sort(c, sort, entries, entries + room, count);
			count = wanted;
			culled = true;
		}
		if (!culled || sorts_before(sort, &entry, &entries[wanted - 1]))
			entries[count++] = entry;
	}
	merge_sort(c, sort, entries, entries + room, count);
	return min(count, wanted);
}

size_t tl_list_rows(struct tl_context *c, const struct tl_global *array,
		    const struct tl_slice *slice, struct tl_order order, s64 limit)
{
	struct row_cursor cursor = first_row(array, slice);
	struct sort sort = { .array = array, .order = order };
	s64 rows = 0;

	for (const struct tl_table *table = cursor.table; table <= cursor.last_table; table++)
		rows += table->rows;
	limit = min(limit, rows);
	/* Each turn costs an action, so a probe would fail before it missed the rest. */
	if (!tl_is_thread(c))
		limit = min(limit, tl_actions_left(c) + 1);
	if (limit <= 0)
		return 0;
	if (order.column == TL_UNSORTED)
		return list_unsorted(c, &cursor, limit);
	sort.by_string = order.column == TL_SORT_BY_VALUE ? array->type == TL_STRING :
							    array->string_keys & BIT(order.column);
	return list_sorted(c, &cursor, &sort, rows, limit);
}
