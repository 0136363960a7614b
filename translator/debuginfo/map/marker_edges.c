// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A statement that has no instructions leaves its marker at the address of the next. If a jump
 * leads there too, the line table does not say which of the markers come before its label:
 *
 *	if (a) {
 *		f();
 *		b = 1;		marker, with no instruction
 *	}			label
 *	g();			marker, at the same address
 *
 * So each choice is tried, and the one that is kept has the jumps go on to the statement that fits
 * best.
 */
#include "translator/debuginfo/map/map_builder.h"
#include "translator/debuginfo/map/statements.h"

/* Of the markers that control may have passed last, and of the blocks searched for those. */
#define MOST_SOURCES 8
#define MOST_BLOCKS 32

enum misfit {
	FITS,
	UNUSUAL,
	UNLIKELY = 3,
	IMPOSSIBLE = 8,
};

struct marker_set {
	struct marker items[MOST_SOURCES];
	size_t count, blocks_seen;
};

/* Where a function has no markers of statements, its instructions show how far it has come. */
static void add_last_markers(struct code_map *map, struct block *block, struct marker_set *set)
{
	const struct code_span *span = last_span(map, block);
	struct marker last = { 0 };

	if (!is_first_visit(map->graph, block) || set->blocks_seen++ >= MOST_BLOCKS)
		return;
	for_each_marker(marker, map, block)
		last = *marker;
	if (!span->copy->source->has_statements && span->position.line)
		last = (struct marker){ .copy = span->copy, .position = span->position };
	if (last.copy && set->count < MOST_SOURCES)
		set->items[set->count++] = last;
	for (size_t i = 0; !last.copy && i < block->predecessors.count; i++)
		add_last_markers(map, block->predecessors.items[i], set);
}

/* A loop goes back to its test, which is not first on its line, or to the top of its body. */
static enum misfit misfit_going_back(const struct source_function *source,
				     struct source_position from, struct source_position to)
{
	struct source_position before =
		statement_at(source, (struct source_position){ to.line, to.column - 1 });

	if (before.line == to.line)
		return indentation(source, to) <= indentation(source, from) ? FITS : UNLIKELY;
	return indentation(source, before) < to.column ? FITS : UNLIKELY;
}

/* Going on, control skips only nested statements, and enters a block only from its head. */
static enum misfit misfit_going_on(const struct source_function *source,
				   struct source_position from, struct source_position to)
{
	uint32_t from_depth = indentation(source, from), to_depth = indentation(source, to);
	enum misfit misfit = FITS;

	for (size_t i = first_after(source, from); i < source->markers.count; i++) {
		struct source_position skipped = source->markers.items[i]->position;

		if (compare_positions(skipped, to) >= 0)
			break;
		if (skipped.line == from.line)
			continue;
		if (skipped.column < to_depth || skipped.line == to.line)
			return UNLIKELY;
		if (skipped.column == to_depth && !source->markers.items[i]->is_aligned)
			misfit = from_depth < to_depth ? UNUSUAL : UNLIKELY;
	}
	return misfit;
}

static enum misfit misfit_in_text(const struct source_function *source, struct source_position from,
				  struct source_position to)
{
	int order = compare_positions(from, to);

	if (!order)
		return UNUSUAL;
	return order < 0 ? misfit_going_on(source, from, to) : misfit_going_back(source, from, to);
}

/* How badly @to fits as the next marker after @from. */
static enum misfit misfit_of(const struct marker *from, const struct marker *to)
{
	bool is_call = to->is_entry && !to->copy->is_part;
	const struct code_copy *copy = whole_of(is_call ? to->copy->caller : to->copy);
	struct source_position statement;

	if (!copy_is_in(from->copy, copy))
		return IMPOSSIBLE;
	statement = statement_at(copy->source, position_within(from->copy, from->position, copy));
	if (!is_call)
		return misfit_in_text(copy->source, statement, to->position);
	if (copy_is_in(from->copy, to->copy))
		return IMPOSSIBLE;
	if (!copy->source->has_statements)
		return FITS;
	return compare_positions(statement, statement_at(copy->source, to->copy->call)) ? UNLIKELY :
											  FITS;
}

static const struct marker *marker_after(const struct code_map *map, const struct marker *marker)
{
	const struct block *block = marker->block;

	if (marker + 1 < map->markers.items + map->markers.count && marker[1].block == block)
		return marker + 1;
	if (block->successors.count != 1)
		return NULL;
	for_each_marker(next, map, block->successors.items[0])
		return next;
	return NULL;
}

/* Control that jumps to @first must not repeat what it has just passed. */
static unsigned int cost_of_label(const struct marker_set *jumpers, const struct marker *first)
{
	unsigned int cost = 0;

	for (size_t i = 0; i < jumpers->count; i++)
		cost += first ? misfit_of(&jumpers->items[i], first) : UNUSUAL;
	return cost;
}

/* The label is seldom between a statement's marker and its first instruction. */
static bool owns_instruction(const struct code_map *map, const struct marker *marker)
{
	const struct code_span *span = first_span(map, marker->block);

	return !marker->is_entry && span->copy == marker->copy &&
	       span->position.line == marker->position.line;
}

static void place_label(struct code_map *map, struct block *block)
{
	size_t count = 0, best = 0, first = 0, last = 0;
	struct marker *markers = first_marker(map, block);
	unsigned int lowest = UINT_MAX;
	struct marker_set jumpers = { 0 };

	for_each_marker(marker, map, block)
		count += marker->address == block->first->address;
	if (!count)
		return;
	start_search(map->graph);
	FOR_EACH(before, block->predecessors) {
		if (before != block->falls_from)
			add_last_markers(map, before, &jumpers);
	}
	for (size_t i = 0; jumpers.count && i <= count; i++) {
		unsigned int cost = cost_of_label(
			&jumpers, i < count ? markers + i : marker_after(map, markers + i - 1));

		if (i == count && owns_instruction(map, markers + i - 1))
			cost += (UNLIKELY - UNUSUAL) * (unsigned int)jumpers.count;
		if (cost < lowest)
			first = best = i;
		if (cost <= lowest)
			last = i;
		lowest = MIN(lowest, cost);
	}
	if (lowest >= UNLIKELY * jumpers.count && jumpers.count) {
		first = 0;
		last = count;
	}
	for (size_t i = 0; i < count; i++) {
		markers[i].is_on_edge = i < best;
		markers[i].doubt = i >= first && i < last ? DOUBT_JOINED : DOUBT_NONE;
	}
}

void find_edge_markers(struct code_map *map)
{
	FOR_EACH(block, map->graph->ordered) {
		if ((block->falls_from || block == map->graph->entry) &&
		    block->predecessors.count > (block != map->graph->entry))
			place_label(map, block);
	}
}
