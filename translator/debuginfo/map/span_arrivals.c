// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds arrivals from instructions alone. The region is an inlined copy, or a line with all that
 * is inlined on it. It runs at most once in each turn of the loop around it, so a pass begins at
 * the first of its instructions in that turn. Instructions with effects are the ones to trust:
 * calls, stores and tests stay under the conditions that the source gave them.
 */
#include "translator/debuginfo/map/arrivals.h"
#include "translator/debuginfo/map/statements.h"

#define MOST_COMPARED 32

/* The region's instructions in one block. */
struct piece {
	struct block *block;
	span_list spans;
	bool has_effects;
};

struct region {
	struct code_map *map;
	const struct code_copy *copy;
	uint32_t line; /* 0 for the whole copy */
	VECTOR(struct piece) pieces; /* by address */
	bool has_effects;
	enum doubt doubt;
};

static bool belongs(const struct region *region, const struct code_span *span)
{
	return region->line ? line_within(span, region->copy) == region->line :
			      copy_is_in(span->copy, region->copy);
}

static int compare_with_piece(const void *block, const void *piece)
{
	return COMPARE((const struct block *)block, ((const struct piece *)piece)->block);
}

static const struct piece *piece_in(const struct region *region, const struct block *block)
{
	return bsearch(block, region->pieces.items, region->pieces.count, sizeof(struct piece),
		       compare_with_piece);
}

static void add_span(struct region *region, const struct code_span *span)
{
	struct compilation *cx = region->map->cx;
	struct piece *piece;

	if (span->first->kind == INSTRUCTION_PADDING && span->first == span->last &&
	    !span->starts_row)
		return;
	if (!region->pieces.count ||
	    region->pieces.items[region->pieces.count - 1].block != span->block)
		PUSH(cx, region->pieces, ((struct piece){ .block = span->block }));
	piece = &region->pieces.items[region->pieces.count - 1];
	PUSH(cx, piece->spans, span);
	piece->has_effects |= !region->map->is_optimised || effect_in(region->map, span);
}

/* Whether the region is what loops, rather than being in the loop. */
static bool is_own_loop(const struct region *region, const struct loop *loop)
{
	FOR_EACH(block, loop->blocks) {
		for_each_span(span, region->map, block) {
			if ((span->position.line || span->copy->caller) && !belongs(region, span) &&
			    (span->position.line || !copy_is_in(region->copy, span->copy)) &&
			    (!region->map->is_optimised || effect_in(region->map, span)))
				return false;
		}
	}
	return true;
}

static bool has_piece_in(const struct region *region, const struct loop *loop)
{
	FOR_EACH(piece, region->pieces) {
		if (loop_holds(loop, piece.block))
			return true;
	}
	return false;
}

/* A loop's line that starts it also makes its first test, if that is at the top. */
static bool tests_at_top(const struct region *region, const struct block *header)
{
	return region->line && header->loop->blocks.count > 1 && header->successors.count > 1 &&
	       belongs(region, last_span(region->map, header)) &&
	       belongs(region, first_span(region->map, header));
}

/* A call that has kept its marker is counted by that, so instructions add only the others. */
static bool has_entry_marker(const struct region *region, const struct block *block, bool on_edge)
{
	for_each_marker(marker, region->map, block) {
		if (!region->line && marker->is_entry && marker->copy == region->copy &&
		    marker->is_on_edge == on_edge)
			return true;
	}
	return false;
}

static bool is_parallel_body(const struct region *region)
{
	return region->line && is_openmp_body(region->copy->source, region->line);
}

static enum progress judge_edge(const void *data, const struct block *from, const struct block *to)
{
	const struct region *region = data;

	if (from == to->falls_from && has_entry_marker(region, to, true))
		return BEGUN;
	if (!from)
		return NOT_BEGUN;
	if (is_back_edge(from, to) && piece_in(region, from) && is_parallel_body(region))
		return NOT_BEGUN;
	if (is_header(to) && has_piece_in(region, to->loop) && !is_own_loop(region, to->loop) &&
	    (is_back_edge(from, to) || !tests_at_top(region, to)))
		return NOT_BEGUN;
	return piece_in(region, from) || has_entry_marker(region, from, false) ? BEGUN : AS_BEFORE;
}

/* Marks the blocks that come after, or before, those of the pieces with effects. */
static void visit_around_effects(const struct region *region, bool is_forward)
{
	struct flow_graph *graph = region->map->graph;
	AUTO_FREE struct block **pending = NULL;
	size_t count = 0;

	start_search(graph);
	FOR_EACH(piece, region->pieces) {
		if (piece.has_effects)
			APPEND(pending, count, piece.block);
	}
	for (size_t i = 0; i < count; i++) {
		block_list others = is_forward ? pending[i]->successors : pending[i]->predecessors;

		FOR_EACH(other, others) {
			if (is_back_edge(pending[i], other) != is_forward &&
			    is_first_visit(graph, other))
				APPEND(pending, count, other);
		}
	}
}

static void keep_pieces(struct region *region,
			bool (*is_kept)(const struct region *, const struct piece *))
{
	size_t count = 0;

	FOR_EACH(piece, region->pieces) {
		if (is_kept(region, &piece))
			region->pieces.items[count++] = piece;
	}
	region->pieces.count = count ?: region->pieces.count;
}

static bool is_ordinary(const struct region *region, const struct piece *piece)
{
	return !piece->block->is_exceptional;
}

static bool is_trusted(const struct region *region, const struct piece *piece)
{
	const struct block *next =
		piece->block->successors.count == 1 ? piece->block->successors.items[0] : NULL;

	if (next && is_header(next) && is_own_loop(region, next->loop))
		return true;
	return piece->has_effects || piece->block->visit != region->map->graph->searches;
}

/* Drops what may have been hoisted or sunk, or cleans up after an exception. */
static void choose_pieces(struct region *region)
{
	bool has_effects = false, has_others = false;

	keep_pieces(region, is_ordinary);
	FOR_EACH(piece, region->pieces) {
		has_effects |= piece.has_effects;
		has_others |= !piece.has_effects;
	}
	region->has_effects = has_effects;
	for (int is_forward = 0; has_effects && has_others && is_forward < 2; is_forward++) {
		visit_around_effects(region, is_forward);
		keep_pieces(region, is_trusted);
	}
}

static struct arrival arrival_at(const struct region *region, const struct code_span *span)
{
	return (struct arrival){ .line = region->line ?: region->copy->source->declaration.line,
				 .address = span->first->address,
				 .position = position_of_start(region->map, span, region->copy,
							       region->line),
				 .doubt = region->doubt };
}

/* Whether @block decides on another turn, with nothing left to do in this one. */
static bool is_last_test(const struct code_map *map, const struct block *block,
			 const struct loop *loop)
{
	bool goes_round = false;

	FOR_EACH(next, block->successors) {
		bool is_latch = next->successors.count == 1 &&
				next->successors.items[0] == loop->header;

		for_each_span(span, map, next)
			is_latch = is_latch && !effect_in(map, span);
		goes_round |= next == loop->header || is_latch;
	}
	return goes_round && block->loop == loop && leaves_loop(block, loop);
}

/* Whether the line is the head of @loop, which the compiler has turned to test at the bottom. */
static bool heads_loop(const struct region *region, const struct loop *loop)
{
	bool has_test = false;

	if (!region->line || tests_at_top(region, loop->header) || is_own_loop(region, loop))
		return false;
	FOR_EACH(block, loop->blocks) {
		const struct code_span *last = last_span(region->map, block);

		has_test |= is_last_test(region->map, block, loop) && belongs(region, last) &&
			    last->copy == region->copy;
		for_each_span(span, region->map, block) {
			uint32_t line = line_within(span, region->copy);

			if (line && line < region->line && effect_in(region->map, span))
				return false;
		}
	}
	return has_test;
}

/* Judges only the edges that enter the loop. */
static enum progress judge_way_in(const void *data, const struct block *from,
				  const struct block *to)
{
	const struct region *region = data;

	if (from && is_header(to) && heads_loop(region, to->loop) && !is_back_edge(from, to))
		return piece_in(region, from) ? BEGUN : AS_BEFORE;
	if (from && is_header(to) && heads_loop(region, to->loop))
		return BEGUN;
	return judge_edge(data, from, to);
}

/* If not, the loop is in a function that is inlined on the line. */
static bool has_own_test(const struct region *region, const struct loop *loop)
{
	FOR_EACH(block, loop->blocks) {
		if (leaves_loop(block, loop) && last_span(region->map, block)->copy == region->copy)
			return true;
	}
	return false;
}

/* A loop's first test leaves no instruction if its result is known, but its line still runs. */
static void add_loop_entries(struct region *region, arrival_list *arrivals)
{
	VECTOR(const struct loop *) seen = { 0 };

	FOR_EACH(piece, region->pieces) {
		const struct loop *loop = piece.block->loop;
		struct arrival arrival = arrival_at(region, piece.spans.items[0]);

		FOR_EACH(other, seen)
			loop = other == loop ? NULL : loop;
		if (!loop)
			continue;
		PUSH(region->map->cx, seen, loop);
		if (region->line && is_own_loop(region, loop) && has_own_test(region, loop) &&
		    !is_parallel_body(region))
			region->doubt |= DOUBT_LOOP;
		arrival.address = loop->header->first->address;
		if (region->map->is_optimised && heads_loop(region, loop))
			add_first_arrivals(region->map, loop->header, judge_way_in, region, arrival,
					   arrivals);
	}
}

static bool is_same_effect(const struct code_map *map, const struct code_span *a,
			   const struct code_span *b)
{
	return a->copy == b->copy && !compare_positions(a->position, b->position) &&
	       effects_of_instruction(map->code, effect_in(map, a)->address).mnemonic ==
		       effects_of_instruction(map->code, effect_in(map, b)->address).mnemonic;
}

/* Whether one place in the source has the same effect twice, as in a loop that is unrolled. */
static bool is_repeated(const struct region *region)
{
	const struct code_span *effects[MOST_COMPARED];
	size_t count = 0;

	FOR_EACH(piece, region->pieces) {
		FOR_EACH(span, piece.spans) {
			if (count == MOST_COMPARED || !span->position.line ||
			    !effect_in(region->map, span))
				continue;
			for (size_t i = 0; i < count; i++) {
				if (is_same_effect(region->map, effects[i], span))
					return true;
			}
			effects[count++] = span;
		}
	}
	return false;
}

/* Whether a later line decides if the piece runs, other than by ending a loop. */
static bool has_sunk(const struct region *region, const struct piece *piece)
{
	const struct block *test = piece->block->dominator;

	while (test && test->successors.count < 2)
		test = test->dominator;
	if (!test || (piece->block->loop && leaves_loop(piece->block, piece->block->loop)))
		return false;
	return line_within(last_span(region->map, test), region->copy) > region->line;
}

static void add_doubts(struct region *region)
{
	if (is_repeated(region))
		region->doubt |= DOUBT_UNROLLED;
	FOR_EACH(piece, region->pieces) {
		if (region->line && has_sunk(region, &piece))
			region->doubt |= DOUBT_MOVED;
	}
}

static void prepare(struct region *region)
{
	choose_pieces(region);
	if (region->map->is_optimised)
		add_doubts(region);
}

/* An instruction of a call that was hoisted above other code's effects does not start it. */
static const struct code_span *start_of(const struct region *region, const struct piece *piece)
{
	const struct code_span *start = NULL;

	if (region->line || !piece->has_effects || !region->map->is_optimised)
		return piece->spans.items[0];
	for (const struct code_span *span = piece->spans.items[0];; span++) {
		bool is_own = belongs(region, span);

		if (is_own && !start)
			start = span;
		if (effect_in(region->map, span) && is_own)
			return start;
		if (effect_in(region->map, span))
			start = NULL;
	}
}

static void add_arrivals(struct region *region, arrival_list *arrivals)
{
	size_t first = arrivals->count;

	FOR_EACH(piece, region->pieces) {
		if (!has_entry_marker(region, piece.block, false))
			add_first_arrivals(region->map, piece.block, judge_edge, region,
					   arrival_at(region, start_of(region, &piece)), arrivals);
	}
	add_loop_entries(region, arrivals);
	for (size_t i = first; i < arrivals->count; i++)
		arrivals->items[i].doubt |= region->doubt;
}

arrival_list entries_by_spans(struct code_map *map, const struct code_copy *copy)
{
	struct region region = { .map = map, .copy = copy };
	span_list spans = spans_within(map, copy);
	arrival_list entries = { 0 };

	FOR_EACH(span, spans) {
		if (!copy->markers.count || effect_in(map, span))
			add_span(&region, span);
	}
	prepare(&region);
	if (!region.has_effects)
		region.doubt |= DOUBT_MOVED;
	add_arrivals(&region, &entries);
	return entries;
}

typedef VECTOR(struct region *) region_list;

static int compare_lines(const void *a, const void *b)
{
	return COMPARE((*(struct region *const *)a)->line, (*(struct region *const *)b)->line);
}

static bool starts_in(const struct region *line, const struct block *block)
{
	return line->pieces.count == 1 && line->pieces.items->block == block;
}

/* A part has the same text as @outer, and lists its lines itself. */
static bool is_in_part_of(const struct code_copy *copy, const struct code_copy *outer)
{
	while (copy->depth > outer->depth + 1)
		copy = copy->caller;
	return copy != outer && copy->is_part;
}

static region_list lines_of(struct code_map *map, const struct code_copy *copy)
{
	span_list spans = spans_within(map, copy);
	struct dictionary by_line = { 0 };
	region_list lines = { 0 };

	FOR_EACH(span, spans) {
		uint32_t number = line_within(span, copy);
		struct region *line = dictionary_get_number(&by_line, number);

		if (!number || is_in_part_of(span->copy, copy))
			continue;
		if (!line) {
			line = NEW(map->cx, struct region);
			*line = (struct region){ .map = map, .copy = copy, .line = number };
			dictionary_put_number(map->cx, &by_line, number, line);
			PUSH(map->cx, lines, line);
		}
		add_span(line, span);
	}
	SORT(lines, compare_lines);
	return lines;
}

/* A line without effects can run anywhere, but has not moved if it is between its neighbours. */
static bool may_have_moved(region_list lines, size_t number)
{
	const struct region *line = lines.items[number];

	if (line->has_effects || !number || number + 1 == lines.count)
		return !line->has_effects;
	FOR_EACH(piece, line->pieces) {
		if (!starts_in(lines.items[number - 1], piece.block) ||
		    !starts_in(lines.items[number + 1], piece.block))
			return true;
	}
	return false;
}

/* The lines that have effects in a loop, and whether any has them twice. */
struct loop_text {
	uint32_t first, last;
	bool is_unrolled;
};

typedef VECTOR(const struct loop *) loop_list;

static void note_loops(const struct region *line, struct dictionary *texts, loop_list *loops)
{
	struct compilation *cx = line->map->cx;

	FOR_EACH(piece, line->pieces) {
		const struct loop *loop = piece.has_effects ? piece.block->loop : NULL;
		struct loop_text *text = loop ? dictionary_get_at(texts, loop) : NULL;

		if (!loop)
			continue;
		if (!text) {
			text = NEW(cx, struct loop_text);
			text->first = line->line;
			dictionary_put_at(cx, texts, loop, text);
			PUSH(cx, *loops, loop);
		}
		text->first = MIN(text->first, line->line);
		text->last = MAX(text->last, line->line);
		text->is_unrolled |= line->doubt & DOUBT_UNROLLED;
	}
}

/* A line in a loop's text that is not all in the loop has been hoisted, or the loop copied. */
static void compare_with_loop(struct region *line, const struct loop *loop,
			      const struct loop_text *text)
{
	if (line->line < text->first || line->line > text->last)
		return;
	FOR_EACH(piece, line->pieces) {
		if (loop_holds(loop, piece.block) ? text->is_unrolled && piece.block->loop == loop :
						    line->line > text->first)
			line->doubt |= DOUBT_UNROLLED;
	}
}

/* Such as one with an empty asm statement. */
static void add_empty_lines(struct code_map *map, const struct code_copy *copy,
			    arrival_list *arrivals)
{
	FOR_EACH(span, map->empty_spans) {
		bool is_new = span.copy == copy;

		for (size_t i = 0; is_new && i < arrivals->count; i++)
			is_new = arrivals->items[i].line != span.position.line;
		if (is_new)
			PUSH(map->cx, *arrivals,
			     ((struct arrival){
				     .line = span.position.line,
				     .address = span.first->address,
				     .position = position_of_start(map, &span, copy, false),
				     .doubt = map->is_optimised ? DOUBT_MOVED : DOUBT_NONE }));
	}
}

arrival_list lines_by_spans(struct code_map *map, const struct code_copy *copy)
{
	region_list lines = lines_of(map, copy);
	struct dictionary texts = { 0 };
	arrival_list arrivals = { 0 };
	loop_list loops = { 0 };

	FOR_EACH(line, lines) {
		prepare(line);
		if (map->is_optimised)
			note_loops(line, &texts, &loops);
	}
	FOR_EACH(line, lines) {
		if (may_have_moved(lines, line_index))
			line->doubt |= DOUBT_MOVED;
		FOR_EACH(loop, loops)
			compare_with_loop(line, loop, dictionary_get_at(&texts, loop));
		add_arrivals(line, &arrivals);
	}
	add_empty_lines(map, copy, &arrivals);
	return arrivals;
}
