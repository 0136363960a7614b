// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds arrivals from instructions alone. The subject is an inlined copy, or a line with all that
 * is inlined on it. It runs at most once in each turn of the loop around it, so a pass begins at
 * the first of its instructions in that turn. Instructions with effects are the ones to trust:
 * calls, stores and tests stay under the conditions that the source gave them.
 */
#include "translator/debuginfo/map/arrivals.h"
#include "translator/debuginfo/map/statements.h"

#define MOST_COMPARED 32

/* The subject's instructions in one block. */
struct piece {
	struct block *block;
	span_list spans;
	bool has_effects;
};

struct subject {
	struct code_map *map;
	const struct code_copy *copy;
	uint32_t line; /* 0 for the whole copy */
	VECTOR(struct piece) pieces; /* by address */
	bool has_effects;
	enum doubt doubt;
};

static bool belongs(const struct subject *subject, const struct code_span *span)
{
	return subject->line ? line_within(span, subject->copy) == subject->line :
			       copy_is_in(span->copy, subject->copy);
}

static int compare_with_piece(const void *block, const void *piece)
{
	return COMPARE((const struct block *)block, ((const struct piece *)piece)->block);
}

static const struct piece *piece_in(const struct subject *subject, const struct block *block)
{
	return bsearch(block, subject->pieces.items, subject->pieces.count, sizeof(struct piece),
		       compare_with_piece);
}

static void add_span(struct subject *subject, const struct code_span *span)
{
	struct compilation *cx = subject->map->cx;
	struct piece *piece;

	if (span->first->kind == INSTRUCTION_PADDING && span->first == span->last &&
	    !span->starts_row)
		return;
	if (!subject->pieces.count ||
	    subject->pieces.items[subject->pieces.count - 1].block != span->block)
		PUSH(cx, subject->pieces, ((struct piece){ span->block }));
	piece = &subject->pieces.items[subject->pieces.count - 1];
	PUSH(cx, piece->spans, span);
	piece->has_effects |= !subject->map->is_optimised || effect_in(subject->map, span);
}

/* Whether the subject is what loops, rather than being in the loop. */
static bool is_own_loop(const struct subject *subject, const struct loop *loop)
{
	FOR_EACH(block, loop->blocks) {
		for_each_span(span, subject->map, block) {
			if ((span->position.line || span->copy->caller) &&
			    !belongs(subject, span) &&
			    (span->position.line || !copy_is_in(subject->copy, span->copy)) &&
			    (!subject->map->is_optimised || effect_in(subject->map, span)))
				return false;
		}
	}
	return true;
}

static bool has_piece_in(const struct subject *subject, const struct loop *loop)
{
	FOR_EACH(piece, subject->pieces) {
		if (loop_holds(loop, piece.block))
			return true;
	}
	return false;
}

/* A loop's line that starts it also makes its first test, if that is at the top. */
static bool tests_at_top(const struct subject *subject, const struct block *header)
{
	return subject->line && header->loop->blocks.count > 1 && header->successors.count > 1 &&
	       belongs(subject, last_span(subject->map, header)) &&
	       belongs(subject, first_span(subject->map, header));
}

/* A call that has kept its marker is counted by that, so instructions add only the others. */
static bool has_entry_marker(const struct subject *subject, const struct block *block, bool on_edge)
{
	for_each_marker(marker, subject->map, block) {
		if (!subject->line && marker->is_entry && marker->copy == subject->copy &&
		    marker->is_on_edge == on_edge)
			return true;
	}
	return false;
}

static bool is_parallel_body(const struct subject *subject)
{
	return subject->line && is_openmp_body(subject->copy->source, subject->line);
}

static enum progress judge_edge(const void *data, const struct block *from, const struct block *to)
{
	const struct subject *subject = data;

	if (from == to->falls_from && has_entry_marker(subject, to, true))
		return BEGUN;
	if (!from)
		return NOT_BEGUN;
	if (is_back_edge(from, to) && piece_in(subject, from) && is_parallel_body(subject))
		return NOT_BEGUN;
	if (is_header(to) && has_piece_in(subject, to->loop) && !is_own_loop(subject, to->loop) &&
	    (is_back_edge(from, to) || !tests_at_top(subject, to)))
		return NOT_BEGUN;
	return piece_in(subject, from) || has_entry_marker(subject, from, false) ? BEGUN :
										   AS_BEFORE;
}

/* Marks the blocks that come after, or before, those of the pieces with effects. */
static void visit_around_effects(const struct subject *subject, bool is_forward)
{
	struct flow_graph *graph = subject->map->graph;
	AUTO_FREE struct block **pending = NULL;
	size_t count = 0;

	start_search(graph);
	FOR_EACH(piece, subject->pieces) {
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

static void keep_pieces(struct subject *subject,
			bool (*is_kept)(const struct subject *, const struct piece *))
{
	size_t count = 0;

	FOR_EACH(piece, subject->pieces) {
		if (is_kept(subject, &piece))
			subject->pieces.items[count++] = piece;
	}
	subject->pieces.count = count ?: subject->pieces.count;
}

static bool is_ordinary(const struct subject *subject, const struct piece *piece)
{
	return !piece->block->is_exceptional;
}

static bool is_trusted(const struct subject *subject, const struct piece *piece)
{
	const struct block *next =
		piece->block->successors.count == 1 ? piece->block->successors.items[0] : NULL;

	if (next && is_header(next) && is_own_loop(subject, next->loop))
		return true;
	return piece->has_effects || piece->block->visit != subject->map->graph->searches;
}

/* Drops what may have been hoisted or sunk, or cleans up after an exception. */
static void choose_pieces(struct subject *subject)
{
	bool has_effects = false, has_others = false;

	keep_pieces(subject, is_ordinary);
	FOR_EACH(piece, subject->pieces) {
		has_effects |= piece.has_effects;
		has_others |= !piece.has_effects;
	}
	subject->has_effects = has_effects;
	for (int is_forward = 0; has_effects && has_others && is_forward < 2; is_forward++) {
		visit_around_effects(subject, is_forward);
		keep_pieces(subject, is_trusted);
	}
}

static struct arrival arrival_at(const struct subject *subject, const struct code_span *span)
{
	return (struct arrival){
		subject->line ?: subject->copy->source->declaration.line, span->first->address,
		.position = position_of_start(subject->map, span, subject->copy, subject->line),
		subject->doubt
	};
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
static bool heads_loop(const struct subject *subject, const struct loop *loop)
{
	bool has_test = false;

	if (!subject->line || tests_at_top(subject, loop->header) || is_own_loop(subject, loop))
		return false;
	FOR_EACH(block, loop->blocks) {
		const struct code_span *last = last_span(subject->map, block);

		has_test |= is_last_test(subject->map, block, loop) && belongs(subject, last) &&
			    last->copy == subject->copy;
		for_each_span(span, subject->map, block) {
			uint32_t line = line_within(span, subject->copy);

			if (line && line < subject->line && effect_in(subject->map, span))
				return false;
		}
	}
	return has_test;
}

/* The same, but only for the edges that enter the loop. */
static enum progress judge_way_in(const void *data, const struct block *from,
				  const struct block *to)
{
	const struct subject *subject = data;

	if (from && is_header(to) && heads_loop(subject, to->loop) && !is_back_edge(from, to))
		return piece_in(subject, from) ? BEGUN : AS_BEFORE;
	if (from && is_header(to) && heads_loop(subject, to->loop))
		return BEGUN;
	return judge_edge(data, from, to);
}

/* If not, the loop is in a function that is inlined on the line. */
static bool has_own_test(const struct subject *subject, const struct loop *loop)
{
	FOR_EACH(block, loop->blocks) {
		if (leaves_loop(block, loop) &&
		    last_span(subject->map, block)->copy == subject->copy)
			return true;
	}
	return false;
}

/* A loop's first test leaves no instruction if its result is known, but its line still runs. */
static void add_loop_entries(struct subject *subject, arrival_list *arrivals)
{
	VECTOR(const struct loop *) seen = { 0 };

	FOR_EACH(piece, subject->pieces) {
		const struct loop *loop = piece.block->loop;
		struct arrival arrival = arrival_at(subject, piece.spans.items[0]);

		FOR_EACH(other, seen)
			loop = other == loop ? NULL : loop;
		if (!loop)
			continue;
		PUSH(subject->map->cx, seen, loop);
		if (subject->line && is_own_loop(subject, loop) && has_own_test(subject, loop) &&
		    !is_parallel_body(subject))
			subject->doubt |= DOUBT_LOOP;
		arrival.address = loop->header->first->address;
		if (subject->map->is_optimised && heads_loop(subject, loop))
			add_first_arrivals(subject->map, loop->header, judge_way_in, subject,
					   arrival, arrivals);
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
static bool is_repeated(const struct subject *subject)
{
	const struct code_span *effects[MOST_COMPARED];
	size_t count = 0;

	FOR_EACH(piece, subject->pieces) {
		FOR_EACH(span, piece.spans) {
			if (count == MOST_COMPARED || !span->position.line ||
			    !effect_in(subject->map, span))
				continue;
			for (size_t i = 0; i < count; i++) {
				if (is_same_effect(subject->map, effects[i], span))
					return true;
			}
			effects[count++] = span;
		}
	}
	return false;
}

/* Whether a later line decides if the piece runs, other than by ending a loop. */
static bool has_sunk(const struct subject *subject, const struct piece *piece)
{
	const struct block *test = piece->block->dominator;

	while (test && test->successors.count < 2)
		test = test->dominator;
	if (!test || (piece->block->loop && leaves_loop(piece->block, piece->block->loop)))
		return false;
	return line_within(last_span(subject->map, test), subject->copy) > subject->line;
}

static void add_doubts(struct subject *subject)
{
	if (is_repeated(subject))
		subject->doubt |= DOUBT_UNROLLED;
	FOR_EACH(piece, subject->pieces) {
		if (subject->line && has_sunk(subject, &piece))
			subject->doubt |= DOUBT_MOVED;
	}
}

static void prepare(struct subject *subject)
{
	choose_pieces(subject);
	if (subject->map->is_optimised)
		add_doubts(subject);
}

/* An instruction of a call that was hoisted above other code's effects does not start it. */
static const struct code_span *start_of(const struct subject *subject, const struct piece *piece)
{
	const struct code_span *start = NULL;

	if (subject->line || !piece->has_effects || !subject->map->is_optimised)
		return piece->spans.items[0];
	for (const struct code_span *span = piece->spans.items[0];; span++) {
		bool is_own = belongs(subject, span);

		if (is_own && !start)
			start = span;
		if (effect_in(subject->map, span) && is_own)
			return start;
		if (effect_in(subject->map, span))
			start = NULL;
	}
}

static void add_arrivals(struct subject *subject, arrival_list *arrivals)
{
	size_t first = arrivals->count;

	FOR_EACH(piece, subject->pieces) {
		if (!has_entry_marker(subject, piece.block, false))
			add_first_arrivals(subject->map, piece.block, judge_edge, subject,
					   arrival_at(subject, start_of(subject, &piece)),
					   arrivals);
	}
	add_loop_entries(subject, arrivals);
	for (size_t i = first; i < arrivals->count; i++)
		arrivals->items[i].doubt |= subject->doubt;
}

arrival_list entries_by_spans(struct code_map *map, const struct code_copy *copy)
{
	struct subject subject = { map, copy };
	span_list spans = spans_within(map, copy);
	arrival_list entries = { 0 };

	FOR_EACH(span, spans) {
		if (!copy->markers.count || effect_in(map, span))
			add_span(&subject, span);
	}
	prepare(&subject);
	if (!subject.has_effects)
		subject.doubt |= DOUBT_MOVED;
	add_arrivals(&subject, &entries);
	return entries;
}

typedef VECTOR(struct subject *) subject_list;

static int compare_lines(const void *a, const void *b)
{
	return COMPARE((*(struct subject *const *)a)->line, (*(struct subject *const *)b)->line);
}

static bool starts_in(const struct subject *line, const struct block *block)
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

static subject_list lines_of(struct code_map *map, const struct code_copy *copy)
{
	span_list spans = spans_within(map, copy);
	struct dictionary by_line = { 0 };
	subject_list lines = { 0 };

	FOR_EACH(span, spans) {
		uint32_t number = line_within(span, copy);
		struct subject *line = dictionary_get_number(&by_line, number);

		if (!number || is_in_part_of(span->copy, copy))
			continue;
		if (!line) {
			line = NEW(map->cx, struct subject);
			*line = (struct subject){ map, copy, number };
			dictionary_put_number(map->cx, &by_line, number, line);
			PUSH(map->cx, lines, line);
		}
		add_span(line, span);
	}
	SORT(lines, compare_lines);
	return lines;
}

/* A line without effects can run anywhere, but has not moved if it is between its neighbours. */
static bool may_have_moved(subject_list lines, size_t number)
{
	const struct subject *line = lines.items[number];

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

static void note_loops(const struct subject *line, struct dictionary *texts, loop_list *loops)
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
static void compare_with_loop(struct subject *line, const struct loop *loop,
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
			     ((struct arrival){ span.position.line, span.first->address,
						.position =
							position_of_start(map, &span, copy, false),
						map->is_optimised ? DOUBT_MOVED : DOUBT_NONE }));
	}
}

arrival_list lines_by_spans(struct code_map *map, const struct code_copy *copy)
{
	subject_list lines = lines_of(map, copy);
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
