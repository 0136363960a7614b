// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds arrivals from gcc's markers. An inlined call starts at each marker of its entry. A line
 * starts at each of its markers that follows one of another line.
 */
#include "translator/debuginfo/map/statements.h"

struct line_start {
	const struct code_map *map;
	const struct marker *marker;
	uint32_t loop_head; /* the marker's, if that is the line that is wanted; else 0 */
};

static bool is_call(const struct marker *marker)
{
	return marker->is_entry && !marker->copy->is_part;
}

static enum progress progress_after(const struct marker *marker, const struct line_start *start)
{
	const struct marker *next = start->marker;

	if (marker->copy->source != next->copy->source || (marker->is_entry && !is_call(marker)))
		return AS_BEFORE;
	if (start->loop_head)
		return marker->position.line < start->loop_head ? NOT_BEGUN : BEGUN;
	return marker->position.line == next->position.line ? BEGUN : NOT_BEGUN;
}

/* From those of @block's markers that are on its edge, or are not, and come before @end. */
static enum progress progress_in(const struct line_start *start, const struct block *block,
				 bool on_edge, const struct marker *end)
{
	enum progress progress = AS_BEFORE;

	for_each_marker(marker, start->map, block) {
		if (marker == end)
			break;
		if (marker->is_on_edge == on_edge)
			progress = progress_after(marker, start) ?: progress;
	}
	return progress;
}

static enum progress judge_edge(const void *data, const struct block *from, const struct block *to)
{
	enum progress progress = from == to->falls_from ? progress_in(data, to, true, NULL) :
							  AS_BEFORE;

	return progress || !from ? progress : progress_in(data, from, false, NULL);
}

/* Judges an edge as if the one that has the marker were the only way into its block. */
static enum progress judge_own_edge(const void *data, const struct block *from,
				    const struct block *to)
{
	const struct line_start *start = data;

	if (to != start->marker->block)
		return judge_edge(data, from, to);
	if (from != to->falls_from)
		return BEGUN;
	return progress_in(start, to, true, start->marker) ?:
		       from				   ? progress_in(start, from, false, NULL) :
							     NOT_BEGUN;
}

static struct arrival arrival_at(const struct code_map *map, const struct marker *marker)
{
	return (struct arrival){ .line = marker->position.line,
				 .address = marker->address,
				 .position = marker_position(map, marker),
				 .doubt = marker->doubt };
}

static void add_marker(struct code_map *map, const struct marker *marker, struct arrival arrival,
		       arrival_list *arrivals)
{
	if (marker->is_on_edge)
		add_edge_arrival(map, marker->block->falls_from, marker->block, arrival, arrivals);
	else
		PUSH(map->cx, *arrivals, arrival);
}

/* The scheduler can move a call above the markers of the copy that makes it. */
static void start_before_calls(const struct code_map *map, const struct code_copy *copy,
			       struct arrival *entry)
{
	for_each_span(span, map, block_at(map->graph, entry->address)) {
		if (span->first->address < entry->address && copy_is_in(span->copy, copy) &&
		    end_of_calls(map, span)) {
			entry->address = span->first->address;
			entry->position = position_of_start(map, span, copy, false);
		}
	}
}

arrival_list entries_by_markers(struct code_map *map, const struct code_copy *copy)
{
	arrival_list entries = { 0 };

	FOR_EACH(marker, copy->markers) {
		if (marker->is_entry)
			add_marker(map, marker, arrival_at(map, marker), &entries);
	}
	if (entries.count == 1)
		start_before_calls(map, copy, entries.items);
	return entries;
}

static void add_line(struct code_map *map, struct line_start start, arrival_list *lines)
{
	const struct marker *marker = start.marker;
	struct arrival arrival = arrival_at(map, marker);
	enum progress progress =
		is_call(marker) || marker->counts_turns ?
			NOT_BEGUN :
			progress_in(&start, marker->block, marker->is_on_edge, marker);

	arrival.line = start.loop_head ?: arrival.line;
	arrival.position -= !!start.loop_head;
	if (progress == NOT_BEGUN)
		add_marker(map, marker, arrival, lines);
	else if (progress == AS_BEFORE)
		add_first_arrivals(map, marker->block,
				   marker->is_on_edge ? judge_own_edge : judge_edge, &start,
				   arrival, lines);
}

arrival_list lines_by_markers(struct code_map *map, const struct code_copy *copy)
{
	arrival_list lines = { 0 };

	FOR_EACH(marker, copy->markers) {
		if (marker->is_entry && !is_call(marker))
			continue;
		if (marker->loop_head)
			add_line(map, (struct line_start){ map, marker, marker->loop_head },
				 &lines);
		add_line(map, (struct line_start){ .map = map, .marker = marker }, &lines);
	}
	return lines;
}
