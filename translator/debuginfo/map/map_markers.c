// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A marker's row has a position, but does not say which inlined copy it is in. gcc gives that copy
 * a range there, if only an empty one, so those that touch the address are the candidates.
 */
#include "translator/debuginfo/map/map_builder.h"
#include "translator/debuginfo/map/statements.h"

/* The choice of a copy for each of the markers at one address, in turn. */
struct marker_reader {
	struct map_builder *builder;
	uint64_t address;
	struct code_copy *before, *after; /* have the instructions on either side */
	copy_list candidates;
	size_t first; /* of the markers here */
};

static bool has_entered(const struct marker_reader *reader, const struct code_copy *copy)
{
	const struct code_map *map = reader->builder->map;

	for (size_t i = reader->first; i < map->markers.count; i++) {
		if (map->markers.items[i].is_entry && map->markers.items[i].copy == copy)
			return true;
	}
	return false;
}

/* Among the copies of one function. Higher is likelier. */
static int rank_copy(const struct marker_reader *reader, const struct code_copy *copy,
		     bool is_entry)
{
	const struct code_map *map = reader->builder->map;
	const struct code_copy *last = map->markers.count > reader->first ?
					       map->markers.items[map->markers.count - 1].copy :
					       reader->before;
	bool is_marked_here = copy->marked_entry == reader->address;

	if (!is_entry)
		return 4 * copy_is_in(last, copy) +
		       2 * (has_entered(reader, copy) == is_marked_here) +
		       copy_is_in(reader->after, copy);
	if (has_entered(reader, copy))
		return 0;
	return 1 + 8 * is_marked_here + 4 * copy_is_in(last, copy->caller) +
	       2 * !copy_is_in(last, copy) + copy_is_in(reader->after, copy);
}

static bool is_declaration(const struct marker_reader *reader, const struct line_row *row,
			   const struct code_copy *copy)
{
	if (copy->source->is_from_macro &&
	    (copy->marked_entry != reader->address || has_entered(reader, copy)))
		return false;
	return copy->caller && !compare_positions(position_of_row(row), copy->source->declaration);
}

/* Functions nest, so the last to be declared before the row has it only if its code gets so far. */
static bool is_better_source(const struct marker_reader *reader, const struct line_row *row,
			     const struct code_copy *copy, const struct code_copy *other)
{
	const struct source_function *a = copy->source, *b = other->source;
	bool starts_later = compare_positions(a->declaration, b->declaration) > 0;

	if (is_declaration(reader, row, copy) != is_declaration(reader, row, other))
		return is_declaration(reader, row, copy);
	if ((row->line <= a->last_line) != (row->line <= b->last_line))
		return row->line <= a->last_line;
	return starts_later;
}

static struct code_copy *copy_of_marker(const struct marker_reader *reader,
					const struct line_row *row)
{
	struct code_copy *best = NULL;

	FOR_EACH(copy, reader->candidates) {
		bool is_entry = is_declaration(reader, row, copy);
		int lead;

		if (!row_may_be_from(row, copy))
			continue;
		if (!best || best->source != copy->source ||
		    is_declaration(reader, row, best) != is_entry) {
			best = !best || is_better_source(reader, row, copy, best) ? copy : best;
			continue;
		}
		lead = rank_copy(reader, copy, is_entry) - rank_copy(reader, best, is_entry);
		if (lead > 0 || (!lead && !is_entry && copy->depth > best->depth))
			best = copy;
	}
	return best;
}

static void find_candidates(struct marker_reader *reader)
{
	const copy_list *bounded = dictionary_get_number(&reader->builder->bounds, reader->address);

	reader->candidates.count = 0;
	for (size_t i = 0; bounded && i < bounded->count; i++)
		PUSH(&reader->builder->scratch, reader->candidates, bounded->items[i]);
	for (struct code_copy *copy = reader->after; copy; copy = copy->caller)
		PUSH(&reader->builder->scratch, reader->candidates, copy);
}

/* Of a template's statements, gcc marks only the loops, which would hide all the others. */
static bool is_worth_keeping(const struct marker_reader *reader, const struct line_row *row,
			     const struct code_copy *copy)
{
	const struct code_map *map = reader->builder->map;

	return !copy->source->is_template || is_declaration(reader, row, copy) ||
	       (!copy->caller && !map->markers.count &&
		reader->address == map->graph->entry->first->address);
}

static void add_markers(struct marker_reader *reader, struct block *block)
{
	struct map_builder *builder = reader->builder;
	struct code_map *map = builder->map;
	const struct instruction *at = block->first;

	for (size_t i = first_row_at(builder, at->address); i < builder->rows.count; i++) {
		const struct line_row *row = &builder->rows.items[i];
		uint64_t address = row->address + builder->bias;
		struct code_copy *copy;

		while (at < block->last && at->address < address)
			at++;
		if (address > at->address)
			return;
		if (address != at->address || !row_is_statement(row))
			continue;
		if (address != reader->address) {
			size_t number = (size_t)(at - map->graph->instructions.items);

			*reader =
				(struct marker_reader){ .builder = builder,
							.address = address,
							.before =
								builder->owners[number - !!number],
							.after = builder->owners[number],
							.candidates = reader->candidates,
							.first = map->markers.count };
			find_candidates(reader);
		}
		copy = copy_of_marker(reader, row);
		if (copy && is_worth_keeping(reader, row, copy))
			PUSH(&builder->scratch, map->markers,
			     ((struct marker){ .address = address,
					       .block = block,
					       .copy = copy,
					       .position = position_of_row(row),
					       .is_entry = is_declaration(reader, row, copy) }));
	}
}

static int compare_in_text(const void *left, const void *right)
{
	const struct marker *a = *(struct marker *const *)left, *b = *(struct marker *const *)right;

	return compare_positions(a->position, b->position) ?: COMPARE(a, b);
}

/* All that a macro defines has one position, and then only DWARF's entry is known to be one. */
static void settle_entries(struct code_copy *copy)
{
	bool has_entry = false;

	for (size_t i = 0; i < copy->markers.count; i++) {
		struct marker *marker = copy->markers.items[i];

		marker->is_entry &= !has_entry && marker->address == copy->marked_entry;
		has_entry |= marker->is_entry;
	}
}

/* Its first statement then looks like a second entry. */
static bool is_from_macro(const struct source_function *source)
{
	FOR_EACH(marker, source->markers) {
		if (marker_index && source->markers.items[marker_index - 1] + 1 == marker &&
		    marker->is_entry && marker[-1].is_entry && marker[-1].copy == marker->copy &&
		    marker[-1].address == marker->address)
			return true;
	}
	return false;
}

static void list_markers(struct map_builder *builder)
{
	struct code_map *map = builder->map;
	struct dictionary sorted = { 0 };

	for (struct marker *marker = map->markers.items;
	     marker < map->markers.items + map->markers.count; marker++) {
		struct source_function *source = marker->copy->source;

		PUSH(map->cx, marker->copy->markers, marker);
		PUSH(map->cx, source->markers, marker);
		if (!marker->copy->caller && marker->address == map->graph->entry->first->address &&
		    marker->copy->markers.count == 1)
			source->opening_line = marker->position.line;
		else
			source->has_statements |= !marker->is_entry;
	}
	FOR_EACH(copy, map->copies) {
		struct source_function *source = copy->source;

		if (!copy->markers.count || dictionary_get_at(&sorted, source))
			continue;
		dictionary_put_at(&builder->scratch, &sorted, source, source);
		SORT(source->markers, compare_in_text);
		source->is_from_macro |= is_from_macro(source);
		source->has_statements |= source->is_from_macro && !source->is_template;
		align_statements(source);
	}
	FOR_EACH(copy, map->copies) {
		if (copy->source->is_from_macro)
			settle_entries(copy);
	}
}

/* A lambda has the place of its closure's type, at the "]", but its entry marker is at the "[". */
static void place_lambda(const struct map_builder *builder, const struct code_copy *copy)
{
	struct source_position *declaration = &copy->source->declaration, nearest = { 0 };

	for (size_t i = first_row_at(builder, copy->marked_entry);
	     i < builder->rows.count &&
	     builder->rows.items[i].address + builder->bias == copy->marked_entry;
	     i++) {
		const struct line_row *row = &builder->rows.items[i];
		struct source_position position = position_of_row(row);

		if (row_is_statement(row) && row_may_be_from(row, copy) &&
		    compare_positions(position, *declaration) <= 0 &&
		    compare_positions(position, nearest) > 0)
			nearest = position;
	}
	if (nearest.line)
		*declaration = nearest;
}

void read_markers(struct map_builder *builder)
{
	struct marker_reader reader = { .builder = builder };
	struct code_map *map = builder->map;

	FOR_EACH(copy, map->copies) {
		if (copy->marked_entry && !dwarf_hasattr_integrate(&copy->die, DW_AT_decl_line))
			place_lambda(builder, copy);
	}
	for (size_t i = 0; i < map->graph->blocks.count; i++) {
		add_markers(&reader, &map->graph->blocks.items[i]);
		map->first_marker[i + 1] = map->markers.count;
	}
	KEEP(builder->cx, map->markers);
	list_markers(builder);
	find_edge_markers(map);
	doubt_markers(map);
}
