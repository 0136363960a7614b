// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Where an inlined call ends: just after the last of its instructions on each path, or at the next
 * marker that is not its own. Other paths may come there too, since a token tells them apart.
 */
#include "translator/debuginfo/code_map.h"
#include "translator/debuginfo/lines.h"

/* In blocks, past instructions that take no probe. */
#define FURTHEST_DEPARTURE 3

struct departure_search {
	struct code_map *map;
	const struct code_copy *copy;
	arrival_list entries;
	const struct arrival *entry; /* that is being followed */
	struct dictionary live; /* the blocks from whose start more of the copy can be reached */
	block_list pending;
	departure_list departures;
};

static bool holds_entry(const struct departure_search *search, const struct loop *loop)
{
	FOR_EACH(entry, search->entries) {
		if (loop_holds(loop, block_at(search->map->graph, entry.from ?: entry.address)))
			return true;
	}
	return false;
}

static void make_live(struct departure_search *search, struct block *block)
{
	if (dictionary_get_at(&search->live, block))
		return;
	dictionary_put_at(search->map->cx, &search->live, block, block);
	PUSH(search->map->cx, search->pending, block);
}

/* Its next call in a loop is no part of this one. */
static void find_live_blocks(struct departure_search *search)
{
	span_list spans = spans_within(search->map, search->copy);
	size_t first_order = SIZE_MAX;

	FOR_EACH(entry, search->entries)
		first_order = MIN(first_order, block_at(search->map->graph, entry.address)->order);
	FOR_EACH(span, spans) {
		if (!search->map->is_optimised || effect_in(search->map, span))
			make_live(search, span->block);
	}
	FOR_EACH(marker, search->copy->markers)
		make_live(search, marker->block);
	FOR_EACH(block, search->pending) {
		FOR_EACH(before, block->predecessors) {
			if (before->order >= first_order &&
			    !(is_back_edge(before, block) && holds_entry(search, block->loop)))
				make_live(search, before);
		}
	}
}

static bool goes_on(const struct departure_search *search, const struct block *from,
		    const struct block *to)
{
	return dictionary_get_at(&search->live, to) &&
	       !(is_back_edge(from, to) && holds_entry(search, to->loop));
}

static void add_departure(struct departure_search *search, struct departure departure)
{
	FOR_EACH(other, search->departures) {
		if (other.address == departure.address &&
		    other.is_immediate == departure.is_immediate)
			return;
	}
	PUSH(search->map->cx, search->departures, departure);
}

/* At the first instruction from @at on that takes a probe. False if some path has none. */
static bool depart(struct departure_search *search, const struct block *block,
		   const struct instruction *at, bool is_immediate, int room)
{
	bool is_found = room && block->successors.count;

	for (; at <= block->last; at++) {
		if (takes_probe(search->map->graph, at)) {
			add_departure(search, (struct departure){ at->address, is_immediate,
								  search->copy->depth });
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
		if (!entry.from && entry.address == at->address)
			return true;
	}
	return false;
}

/* The first instruction from @start on that is not the call's; one past the block if none is. */
static const struct instruction *end_in_block(const struct departure_search *search,
					      const struct block *block,
					      const struct instruction *start, bool is_first)
{
	const struct code_map *map = search->map;
	uint64_t end = start->address, limit = block->last->end;
	const struct instruction *at = start;

	for_each_span(span, map, block)
		end = copy_is_in(span->copy, search->copy) ? MAX(end, span->last->end) : end;
	FOR_EACH(next, block->successors)
		end = goes_on(search, block, next) ? block->last->end : end;
	for_each_marker(marker, map, block) {
		if (marker->address < start->address || marker->is_on_edge ||
		    (is_first && marker_position(map, marker) <= search->entry->position))
			continue;
		if (!copy_is_in(marker->copy, search->copy)) {
			limit = marker->address;
			break;
		}
		end = MAX(end, marker->address);
	}
	while (at <= block->last && at->address < MIN(end, limit) &&
	       !((at != start || !is_first) && is_other_entry(search, at)))
		at++;
	return at;
}

static bool follow_block(struct departure_search *search, const struct block *block,
			 const struct instruction *start, bool is_first)
{
	const struct instruction *end = end_in_block(search, block, start, is_first);
	bool is_paired = true;

	if (end > block->last && !block->successors.count &&
	    block->last->kind != INSTRUCTION_TRAP && block->last->kind != INSTRUCTION_CALL)
		end = block->last;
	if (end <= block->last)
		return depart(search, block, end, is_first && end == start, FURTHEST_DEPARTURE);
	FOR_EACH(next, block->successors) {
		if (!goes_on(search, block, next))
			is_paired &= depart(search, next, next->first, false, FURTHEST_DEPARTURE);
		else if (is_first_visit(search->map->graph, next))
			PUSH(search->map->cx, search->pending, next);
	}
	return is_paired;
}

/* A call that the copy ends with may have become its function's tail call. */
static bool ends_in_tail_call(const struct departure_search *search)
{
	FOR_EACH(departure, search->departures) {
		const struct block *block = block_at(search->map->graph, departure.address);

		if (block->last->address == departure.address &&
		    is_call_or_trap(search->map, block->last) &&
		    block->last->kind == INSTRUCTION_JUMP &&
		    copy_is_in(last_span(search->map, block)->copy, search->copy))
			return true;
	}
	return false;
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
	search.pending.count = 0;
	start_search(search.map->graph);
	is_paired = follow_block(&search, block, start, true);
	FOR_EACH(next, search.pending)
		is_paired &= follow_block(&search, next, next->first, false);
	if (!is_paired || ends_in_tail_call(&search))
		*doubt |= DOUBT_NO_END;
	return search.departures;
}
