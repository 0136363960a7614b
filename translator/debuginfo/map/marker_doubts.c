// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * gcc drops the markers of a block that it has emptied, and keeps those of one whose branch it has
 * replaced with a conditional move. Either shows as a step from one marker to the next that the
 * source cannot have made.
 */
#include "translator/debuginfo/map/map_builder.h"
#include "translator/debuginfo/map/statements.h"

#define MOST_SUCCESSORS 16
#define MOST_BLOCKS 256

/* The markers of its own copy that can come next after one. */
struct successors {
	struct code_map *map;
	const struct marker *from;
	struct marker *items[MOST_SUCCESSORS];
	size_t count, blocks_seen;
	bool can_leave, has_branch;
};

/* Whether the search ends at @marker. */
static bool take_marker(struct successors *next, const struct marker *marker)
{
	const struct code_copy *copy = whole_of(next->from->copy);

	if (!copy_is_in(marker->copy, copy) || (marker->copy == copy && marker->is_entry))
		next->can_leave = true;
	else if (whole_of(marker->copy) != copy || marker->is_entry)
		return false;
	else if (next->count < MOST_SUCCESSORS)
		next->items[next->count++] =
			next->map->markers.items + (marker - next->map->markers.items);
	return true;
}

static void search_after(struct successors *next, const struct block *block);

static void search_edge(struct successors *next, const struct block *from, struct block *to)
{
	for_each_marker(marker, next->map, to) {
		if ((!marker->is_on_edge || from == to->falls_from) && take_marker(next, marker))
			return;
	}
	if (is_first_visit(next->map->graph, to) && next->blocks_seen++ < MOST_BLOCKS)
		search_after(next, to);
}

static void search_after(struct successors *next, const struct block *block)
{
	next->has_branch |= block->successors.count > 1;
	next->can_leave |= !block->successors.count && block->last->kind != INSTRUCTION_TRAP &&
			   block->last->kind != INSTRUCTION_CALL;
	FOR_EACH(to, block->successors)
		search_edge(next, block, to);
}

static struct successors successors_of(struct code_map *map, const struct marker *from)
{
	struct successors next = { .map = map, .from = from };

	for (const struct marker *marker = from + 1; marker < first_marker(map, from->block + 1);
	     marker++) {
		if (take_marker(&next, marker))
			return next;
	}
	start_search(map->graph);
	search_after(&next, from->block);
	return next;
}

/* The line of the last label that is no later than @marker; or 0. */
static uint32_t last_label(const struct marker *marker)
{
	uint32_t last = 0;

	FOR_EACH(line, marker->copy->source->labels)
		last = line <= marker->position.line ? MAX(last, line) : last;
	return last;
}

/* The number of the marker of the statement that follows @marker's, and those nested in it. */
static size_t next_statement(const struct source_function *source, const struct marker *marker)
{
	size_t number =
		first_after(source, (struct source_position){ .line = marker->position.line + 1 });
	uint32_t depth = indentation(source, marker->position) ?: UINT32_MAX;

	while (number < source->markers.count &&
	       indentation(source, source->markers.items[number]->position) +
			       source->markers.items[number]->is_aligned >
		       depth)
		number++;
	return number;
}

static void doubt_line(const struct source_function *source, uint32_t line, enum doubt doubt)
{
	for (size_t i = first_after(source, (struct source_position){ .line = line });
	     i < source->markers.count && source->markers.items[i]->position.line == line; i++)
		source->markers.items[i]->doubt |=
			source->markers.items[i]->is_entry ? doubt & ~DOUBT_LOOP : doubt;
}

/* The line before @body, if that is the first of a loop around both, and tests it; else 0. */
static uint32_t loop_head_of(const struct marker *body)
{
	const struct source_function *source = body->copy->source;
	struct marker *const *markers = source->markers.items;
	size_t end = first_after(source, (struct source_position){ .line = body->position.line });
	uint32_t line = end ? markers[end - 1]->position.line : 0;
	const struct loop *loop = NULL;

	for (size_t i = end; i-- > 0;) {
		const struct block *block = markers[i]->block;

		if (markers[i]->copy != body->copy || markers[i]->is_on_edge)
			continue;
		if (markers[i]->position.line < line && (!loop || loop_holds(loop, block)))
			return 0;
		if (markers[i]->position.line == line && block->loop &&
		    loop_holds(block->loop, body->block) && leaves_loop(block, block->loop) &&
		    (block != body->block || markers[i] > body))
			loop = block->loop;
	}
	return loop ? line : 0;
}

/* Only a goto passes over a statement that is no deeper than where it arrives, or its label. */
static void check_step(const struct marker *from, struct marker *to)
{
	const struct source_function *source = from->copy->source;
	struct marker *const *markers = source->markers.items;
	uint32_t start = MAX(from->position.line + 1, last_label(to));
	size_t first = first_after(source, (struct source_position){ .line = start });
	size_t end = first_after(source, (struct source_position){ .line = to->position.line });
	uint32_t depth = indentation(source, to->position);
	uint32_t outermost = indentation(source, from->position) ?: UINT32_MAX;
	bool has_skipped = false;

	if (first >= end)
		return;
	to->loop_head = loop_head_of(to);
	for (size_t i = first; i < end && markers[i]->position.line != to->loop_head; i++) {
		struct source_position skipped = markers[i]->position;

		has_skipped |=
			skipped.column < depth ||
			(skipped.column == depth && depth <= outermost && !markers[i]->is_aligned);
		if (has_skipped)
			markers[i]->doubt |= DOUBT_DROPPED;
	}
	if (has_skipped)
		to->doubt |= DOUBT_JOINED;
}

static bool leads_to_line(const struct successors *next, uint32_t line)
{
	for (size_t i = 0; i < next->count; i++) {
		if (next->items[i]->position.line == line)
			return true;
	}
	return false;
}

/*
 * Whether the statement at @from is known to be no jump, and to hold none: somewhere it leads to
 * the one at @line, and to nothing else but what is nested in it.
 */
static bool always_goes_on(struct code_map *map, const struct marker *from, uint32_t line)
{
	const struct source_function *source = from->copy->source;
	bool goes_on = false;

	for (size_t i = first_after(source, from->position);
	     i-- > 0 && !compare_positions(source->markers.items[i]->position, from->position);) {
		struct successors next = successors_of(map, source->markers.items[i]);

		if (!leads_to_line(&next, line))
			continue;
		goes_on = !next.can_leave;
		for (size_t j = 0; j < next.count; j++)
			goes_on &= next.items[j]->position.line >= from->position.line &&
				   next.items[j]->position.line <= line;
		return goes_on;
	}
	return false;
}

/* A path that then leaves the block has lost the markers of the rest of that. */
static void check_leaving(const struct successors *next)
{
	const struct marker *from = next->from;
	const struct source_function *source = from->copy->source;
	size_t number = next_statement(source, from);
	uint32_t depth, line, end_line = UINT32_MAX;
	bool leaves = next->can_leave;

	if (number == source->markers.count)
		return;
	depth = source->markers.items[number]->position.column;
	line = source->markers.items[number]->position.line;
	for (size_t i = 0; i < next->count; i++) {
		struct source_position to = next->items[i]->position;

		leaves |= to.line < from->position.line ||
			  (to.line > line && indentation(source, to) < depth);
		end_line = to.line > line ? MIN(end_line, to.line) : end_line;
	}
	if (!leaves || leads_to_line(next, line) || !always_goes_on(next->map, from, line))
		return;
	for (; number < source->markers.count; number++) {
		struct source_position lost = source->markers.items[number]->position;

		if (lost.line >= end_line || (lost.column < depth && !next->can_leave))
			break;
		doubt_line(source, lost.line, DOUBT_DROPPED);
	}
}

/* The statement's own head, if it is all that its line holds. A loop's has its test too. */
static bool may_be_if(const struct marker *marker)
{
	const struct source_function *source = marker->copy->source;
	struct source_position last =
		statement_at(source, (struct source_position){ marker->position.line, UINT32_MAX });

	return marker->position.line > source->opening_line &&
	       last.column == indentation(source, marker->position);
}

/* A nested statement that follows its head with no branch or loop may now run unconditionally. */
static void check_nesting(const struct successors *next)
{
	const struct marker *from = next->from;
	const struct source_function *source = from->copy->source;
	uint32_t depth = indentation(source, from->position);
	struct marker *to = next->items[0];

	if (next->has_branch || next->count != 1 || !may_be_if(from) ||
	    to->position.line <= from->position.line ||
	    indentation(source, to->position) <= depth ||
	    (to->block->loop && (from->is_on_edge || !loop_holds(to->block->loop, from->block))))
		return;
	for (struct marker *marker = to; marker < first_marker(next->map, to->block + 1);
	     marker++) {
		if (marker->copy->source == source &&
		    indentation(source, marker->position) <= depth)
			break;
		marker->doubt |= DOUBT_MOVED;
	}
}

/* A block's first statement has one way in, unless its code now serves for another's too. */
static void check_sharing(const struct code_map *map, const struct marker *from,
			  struct marker *marker)
{
	const struct source_function *source = marker->copy->source;
	struct source_position before =
		statement_at(source, (struct source_position){ .line = marker->position.line });
	struct block *block = marker->block;

	if (from->position.line == before.line || marker->is_on_edge ||
	    marker->address != block->first->address || block->predecessors.count < 2 ||
	    is_header(block) || before.line <= source->opening_line ||
	    last_label(marker) >= before.line ||
	    indentation(source, before) >= marker->position.column)
		return;
	for (; marker < first_marker(map, block + 1); marker++)
		marker->doubt |= DOUBT_MERGED;
}

/* Coverage tools count the turns of such a loop, and a probe does not. */
static bool loops_within_line(const struct code_map *map, const struct marker *marker)
{
	const struct loop *loop = marker->block->loop;

	for (size_t i = 0; loop && i < loop->blocks.count; i++) {
		for_each_marker(other, map, loop->blocks.items[i]) {
			if (!(other->is_on_edge && other->block == loop->header) &&
			    (other->copy == marker->copy ?
				     other->position.line != marker->position.line :
				     !copy_is_in(other->copy, marker->copy)))
				return false;
		}
	}
	return loop && !(marker->is_on_edge && marker->block == loop->header);
}

void doubt_markers(struct code_map *map)
{
	for (size_t i = 0; i < map->markers.count; i++) {
		struct successors next;

		if (map->markers.items[i].is_entry && map->markers.items[i].copy->is_part)
			continue;
		next = successors_of(map, &map->markers.items[i]);
		for (size_t j = 0; j < next.count; j++) {
			check_step(next.from, next.items[j]);
			check_sharing(map, next.from, next.items[j]);
		}
		check_leaving(&next);
		check_nesting(&next);
		if (next.from->is_entry || !loops_within_line(map, next.from))
			continue;
		if (is_openmp_body(next.from->copy->source, next.from->position.line))
			map->markers.items[i].counts_turns = true;
		else
			doubt_line(next.from->copy->source, next.from->position.line, DOUBT_LOOP);
	}
}
