// SPDX-License-Identifier: GPL-2.0-or-later
/* The search of the flow graph that markers and spans both use to place a probe. */
#include "translator/debuginfo/map/arrivals.h"

#include "translator/debuginfo/map/code_map.h"

/* How far back a join is followed, to find edges that tell its paths apart. */
#define DEEPEST_JOIN 4

struct arrival_search {
	struct code_map *map;
	progress_judge *judge;
	const void *data;
	struct arrival arrival;
	arrival_list *arrivals;
};

/* An exception is rare, so its way back into ordinary code is not judged. */
static bool is_judged(const struct block *from, const struct block *to)
{
	return !from->is_exceptional || to->is_exceptional;
}

static enum progress progress_into(const struct arrival_search *search, struct block *block)
{
	struct flow_graph *graph = search->map->graph;
	AUTO_FREE struct block **pending = NULL;
	enum progress progress = AS_BEFORE;
	size_t count = 0;

	start_search(graph);
	is_first_visit(graph, block);
	APPEND(pending, count, block);
	for (size_t i = 0; i < count && progress != EITHER; i++) {
		struct block *to = pending[i];

		if (to == graph->entry || !to->predecessors.count)
			progress |= search->judge(search->data, NULL, to) ?: NOT_BEGUN;
		FOR_EACH(from, to->predecessors) {
			enum progress here;

			if (!is_judged(from, to))
				continue;
			here = search->judge(search->data, from, to);
			progress |= here;
			if (here == AS_BEFORE && is_first_visit(graph, from))
				APPEND(pending, count, from);
		}
	}
	return progress;
}

static bool is_only_way_in(const struct code_map *map, const struct block *to)
{
	return to->predecessors.count == 1 && to != map->graph->entry;
}

/* Whether a probe can tell each way into @block from the others. */
static bool has_plain_edges(const struct code_map *map, const struct block *block)
{
	FOR_EACH(from, block->predecessors) {
		if (from->has_hidden_branch)
			return false;
	}
	return block != map->graph->entry || !map->graph->is_kernel;
}

/* Padding that takes no probe changes nothing, so the instruction before it serves. */
static void probe_edge(const struct flow_graph *graph, const struct block *from,
		       const struct block *to, struct arrival *arrival)
{
	const struct instruction *last = from->last;

	while (last->kind == INSTRUCTION_PADDING && !takes_probe(graph, last)) {
		if (last > from->first) {
			last--;
		} else if (from->predecessors.count == 1) {
			to = from;
			from = from->predecessors.items[0];
			last = from->last;
		} else {
			break;
		}
	}
	arrival->is_taken = last->target == to->first->address;
	if (takes_probe(graph, last) && !from->has_hidden_branch)
		arrival->from = last->address;
	else
		arrival->doubt |= DOUBT_JOINED;
}

void add_edge_arrival(struct code_map *map, const struct block *from, const struct block *to,
		      struct arrival arrival, arrival_list *arrivals)
{
	arrival.address = to->first->address;
	arrival.is_on_call = !from && to->predecessors.count;
	if (from && !is_only_way_in(map, to))
		probe_edge(map->graph, from, to, &arrival);
	PUSH(map->cx, *arrivals, arrival);
}

/* Padding ends at a loop's label, and a jump label is a jump. Each way on is then probed. */
static void add_probeable(struct code_map *map, struct arrival arrival, arrival_list *arrivals)
{
	const struct block *block = block_at(map->graph, arrival.address);
	const struct instruction *at = block->first;
	bool has_own_ways = block->last->kind == INSTRUCTION_ODD_JUMP;

	while (at < block->last && at->address < arrival.address)
		at++;
	while (at < block->last && at->kind == INSTRUCTION_PADDING && !takes_probe(map->graph, at))
		at++;
	FOR_EACH(next, block->successors)
		has_own_ways &= is_only_way_in(map, next) && takes_probe(map->graph, next->first);
	if (arrival.from || at < block->last || takes_probe(map->graph, at) ||
	    !(has_own_ways || at->kind == INSTRUCTION_PADDING) || !block->successors.count) {
		PUSH(map->cx, *arrivals, arrival);
		return;
	}
	FOR_EACH(next, block->successors)
		add_edge_arrival(map, block, next, arrival, arrivals);
}

arrival_list make_probeable(struct code_map *map, arrival_list arrivals)
{
	arrival_list moved = { 0 };

	RESERVE(map->cx, moved, arrivals.count);
	FOR_EACH(arrival, arrivals)
		add_probeable(map, arrival, &moved);
	return moved;
}

/* An edge that has paths of both kinds is followed back, for as long as they must all take it. */
static void add_edges_into(const struct arrival_search *search, struct block *block, int room)
{
	if (block == search->map->graph->entry && search->judge(search->data, NULL, block) != BEGUN)
		add_edge_arrival(search->map, NULL, block, search->arrival, search->arrivals);
	FOR_EACH(from, block->predecessors) {
		struct arrival arrival = search->arrival;
		enum progress progress =
			is_judged(from, block) ? search->judge(search->data, from, block) : BEGUN;

		if (progress == AS_BEFORE)
			progress = progress_into(search, from);
		arrival.doubt |= progress == EITHER ? DOUBT_JOINED : DOUBT_NONE;
		if (progress == EITHER && room && from->successors.count == 1 &&
		    has_plain_edges(search->map, from))
			add_edges_into(search, from, room - 1);
		else if (progress & NOT_BEGUN)
			add_edge_arrival(search->map, from, block, arrival, search->arrivals);
	}
}

void add_first_arrivals(struct code_map *map, struct block *block, progress_judge *judge,
			const void *data, struct arrival arrival, arrival_list *arrivals)
{
	struct arrival_search search = {
		.map = map, .judge = judge, .data = data, .arrival = arrival, .arrivals = arrivals
	};
	enum progress progress = progress_into(&search, block);

	arrival.doubt |= progress == EITHER ? DOUBT_JOINED : DOUBT_NONE;
	if (progress == EITHER && has_plain_edges(map, block))
		add_edges_into(&search, block, DEEPEST_JOIN);
	else if (progress & NOT_BEGUN)
		PUSH(map->cx, *arrivals, arrival);
}
