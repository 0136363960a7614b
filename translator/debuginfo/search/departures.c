// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Where an inlined call ends: just after the last of its instructions on each path, or at the next
 * marker that is not its own, but never before one of its calls. Other paths may come there too,
 * since a token tells them apart. A copy that ends in a tail call ends when its function returns.
 */
#include "translator/debuginfo/map/code_map.h"
#include "translator/debuginfo/search/lines.h"

/* In blocks, past instructions that take no probe. */
#define FURTHEST_DEPARTURE 3

struct departure_search {
	struct code_map *map;
	const struct code_copy *copy;
	arrival_list entries;
	const struct arrival *entry; /* that is being followed */
	/* The blocks from whose start more of the copy can be reached, and more of its calls. */
	struct dictionary live, calling;
	block_list pending;
	departure_list departures;
};

static bool holds_entry(const struct departure_search *search, const struct loop *loop)
{
	FOR_EACH(entry, search->entries) {
		if (!entry.is_on_call &&
		    loop_holds(loop, block_at(search->map->graph, entry.from ?: entry.address)))
			return true;
	}
	return false;
}

static void add_block(struct departure_search *search, struct dictionary *set, struct block *block)
{
	if (dictionary_get_at(set, block))
		return;
	dictionary_put_at(search->map->cx, set, block, block);
	PUSH(search->map->cx, search->pending, block);
}

/* Adds the blocks that lead to the pending ones. The copy's next call in a loop is another. */
static void add_blocks_before(struct departure_search *search, struct dictionary *set)
{
	size_t first_order = SIZE_MAX;

	FOR_EACH(entry, search->entries)
		first_order = MIN(first_order, block_at(search->map->graph, entry.address)->order);
	FOR_EACH(block, search->pending) {
		FOR_EACH(before, block->predecessors) {
			if (before->order >= first_order &&
			    !(is_back_edge(before, block) && holds_entry(search, block->loop)))
				add_block(search, set, before);
		}
	}
	search->pending.count = 0;
}

static void find_live_blocks(struct departure_search *search)
{
	span_list spans = spans_within(search->map, search->copy);

	FOR_EACH(span, spans) {
		if (!search->map->is_optimised || effect_in(search->map, span))
			add_block(search, &search->live, span->block);
	}
	FOR_EACH(marker, search->copy->markers)
		add_block(search, &search->live, marker->block);
	add_blocks_before(search, &search->live);
	FOR_EACH(span, spans) {
		if (end_of_calls(search->map, span) && !span->block->is_exceptional)
			add_block(search, &search->calling, span->block);
	}
	add_blocks_before(search, &search->calling);
}

static bool leads_into(const struct departure_search *search, const struct dictionary *set,
		       const struct block *from, const struct block *to)
{
	return dictionary_get_at(set, to) &&
	       !(is_back_edge(from, to) && holds_entry(search, to->loop));
}

static void add_departure(struct departure_search *search, struct departure departure)
{
	FOR_EACH(other, search->departures) {
		if (other.address == departure.address && other.holder == departure.holder &&
		    other.after == departure.after)
			return;
	}
	PUSH(search->map->cx, search->departures, departure);
}

/* Statements of the call may have left only their markers at @at. */
static size_t last_position_at(const struct departure_search *search, const struct block *block,
			       const struct instruction *at, size_t position)
{
	for_each_marker(marker, search->map, block) {
		if (marker->address != at->address || marker->is_on_edge ||
		    marker_position(search->map, marker) <= position)
			continue;
		if (!copy_is_in(marker->copy, search->copy) ||
		    (marker->is_entry && marker->copy == search->copy))
			break;
		position = marker_position(search->map, marker);
	}
	return position;
}

/* At the first instruction from @at on that takes a probe. False if some path has none. */
static bool depart(struct departure_search *search, const struct block *block,
		   const struct instruction *at, bool is_immediate, int room)
{
	bool is_found = room && block->successors.count;

	for (; at <= block->last; at++) {
		if (takes_probe(search->map->graph, at)) {
			size_t after = last_position_at(search, block, at,
							is_immediate ? search->entry->position : 0);

			add_departure(search, (struct departure){ .address = at->address,
								  .after = after,
								  .depth = search->copy->depth });
			return true;
		}
		is_immediate = false;
	}
	FOR_EACH(next, block->successors)
		is_found = is_found && depart(search, next, next->first, false, room - 1);
	return is_found || block->last->kind == INSTRUCTION_TRAP;
}

static bool is_other_entry(const struct departure_search *search, const struct instruction *at)
{
	FOR_EACH(entry, search->entries) {
		if (!entry.from && !entry.is_on_call && entry.address == at->address)
			return true;
	}
	return false;
}

/* A stretch of one block that a call of the copy goes through. */
struct stretch {
	const struct block *block;
	const struct instruction *start;
	bool is_first;
};

/* Its own instructions with no effect may be mixed with the next statement's, and are left out. */
static uint64_t end_of_spans(const struct departure_search *search, struct stretch stretch)
{
	const struct code_map *map = search->map;
	uint64_t end = stretch.start->address;

	for_each_span(span, map, stretch.block) {
		if (copy_is_in(span->copy, search->copy) &&
		    (span->first->address <= end || map->markers.count || !map->is_optimised ||
		     effect_in(map, span)))
			end = MAX(end, span->last->end);
	}
	return end;
}

static uint64_t end_by_markers(const struct departure_search *search, struct stretch stretch,
			       uint64_t end)
{
	const struct code_map *map = search->map;

	for_each_marker(marker, map, stretch.block) {
		if (marker->address < stretch.start->address || marker->is_on_edge ||
		    (stretch.is_first && marker_position(map, marker) <= search->entry->position))
			continue;
		if (!copy_is_in(marker->copy, search->copy))
			return MIN(end, marker->address);
		end = MAX(end, marker->address);
	}
	return end;
}

/* The first instruction that is not the call's; one past the block if none is. */
static const struct instruction *end_in_block(const struct departure_search *search,
					      struct stretch stretch)
{
	const struct block *block = stretch.block;
	uint64_t end = end_of_spans(search, stretch), earliest = 0;
	const struct instruction *at = stretch.start;

	FOR_EACH(next, block->successors) {
		if (leads_into(search, &search->live, block, next))
			end = block->last->end;
		if (leads_into(search, &search->calling, block, next))
			earliest = block->last->end;
	}
	for_each_span(span, search->map, block) {
		if (copy_is_in(span->copy, search->copy))
			earliest = MAX(earliest, end_of_calls(search->map, span));
	}
	end = MAX(end_by_markers(search, stretch, end), earliest);
	while (at <= block->last && at->address < end &&
	       !((at != stretch.start || !stretch.is_first) && is_other_entry(search, at)))
		at++;
	return at;
}

static bool follow_block(struct departure_search *search, struct stretch stretch)
{
	const struct instruction *end = end_in_block(search, stretch);
	const struct block *block = stretch.block;
	const struct code_map *map = search->map;
	bool is_paired = true;

	if (end > block->last && is_tail_call(map, block->last))
		add_departure(search,
			      (struct departure){ .address = map->graph->entry->first->address,
						  .depth = search->copy->depth,
						  .holder = map->copies.items[0]->reference });
	else if (end > block->last && !block->successors.count &&
		 block->last->kind != INSTRUCTION_TRAP && block->last->kind != INSTRUCTION_CALL)
		end = block->last;
	if (end <= block->last)
		return depart(search, block, end, stretch.is_first && end == stretch.start,
			      FURTHEST_DEPARTURE);
	FOR_EACH(next, block->successors) {
		if (!leads_into(search, &search->live, block, next))
			is_paired &= depart(search, next, next->first, false, FURTHEST_DEPARTURE);
		else if (is_first_visit(map->graph, next))
			PUSH(map->cx, search->pending, next);
	}
	return is_paired;
}

departure_list find_departures(struct compilation *cx, struct image *image, uint64_t reference,
			       const struct arrival *entry, enum doubt *doubt)
{
	struct departure_search search = { .entry = entry };
	const struct instruction *start;
	struct block *block;
	bool is_paired;

	search.copy = find_code_copy(cx, image, reference, &search.map);
	block = search.copy ? block_at(search.map->graph, entry->address) : NULL;
	if (!block)
		return search.departures;
	search.entries = find_entries(cx, image, reference, entry->address);
	PUSH(cx, search.entries, *entry);
	find_live_blocks(&search);
	for (start = block->first; start->address < entry->address && start < block->last; start++)
		continue;
	start_search(search.map->graph);
	is_paired = follow_block(&search, (struct stretch){ block, start, true });
	FOR_EACH(next, search.pending)
		is_paired &= follow_block(&search,
					  (struct stretch){ .block = next, .start = next->first });
	if (!is_paired)
		*doubt |= DOUBT_NO_END;
	return search.departures;
}
