// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Some optimisations leave a line's places looking sound, and show only in its instructions: a loop
 * becomes vector code or a call of memset(), or a jump is threaded past a test.
 */
#include "translator/debuginfo/code/branches.h"
#include "translator/debuginfo/map/statements.h"

/* A line of the copy, with all that is inlined on it. */
struct line {
	uint32_t number;
	struct arrival *first, *end;
	enum doubt doubt;
	bool has_effects, tests_loop, replaces_loop, is_vectorised;
};

struct line_checker {
	struct code_map *map;
	const struct code_copy *copy;
	struct line *lines; /* in order */
	size_t count;
};

static int compare_with_line(const void *number, const void *line)
{
	return COMPARE(*(const uint32_t *)number, ((const struct line *)line)->number);
}

static struct line *line_of(const struct line_checker *checker, const struct code_span *span)
{
	uint32_t number = line_within(span, checker->copy);

	return bsearch(&number, checker->lines, checker->count, sizeof(struct line),
		       compare_with_line);
}

static bool is_block_function(const char *name)
{
	return streq(name, "memset") || streq(name, "memcpy") || streq(name, "memmove");
}

static void check_instructions(const struct line_checker *checker, const struct code_span *span,
			       struct line *line)
{
	const struct code_map *map = checker->map;

	for (const struct instruction *each = span->first; each <= span->last; each++) {
		bool is_call = is_call_or_trap(map, each) && each->target;

		if (is_call && dictionary_get_number(&map->placeless_callees, each->target))
			line->doubt |= DOUBT_MERGED;
		if (span->copy != checker->copy)
			continue;
		if (is_call)
			line->replaces_loop |=
				is_block_function(callee_name(map->cx, map->image, each));
		else if (effects_of_instruction(map->code, each->address).is_packed)
			*(span->block->loop ? &line->is_vectorised : &line->replaces_loop) = true;
	}
}

/* Whether a way other than @line's leads on to @block, and is no loop's. */
static bool has_other_way_in(const struct line_checker *checker, const struct line *line,
			     const struct block *block)
{
	FOR_EACH(before, block->predecessors) {
		if (!is_back_edge(before, block) &&
		    line_within(last_span(checker->map, before), checker->copy) != line->number)
			return true;
	}
	return false;
}

/* If other code leads to each of a test's outcomes, that knew the answer and went round it. */
static void check_test(const struct line_checker *checker, const struct block *block,
		       struct line *line)
{
	bool is_bypassed = true;

	if (block->loop && leaves_loop(block, block->loop)) {
		line->tests_loop = true;
		return;
	}
	FOR_EACH(next, block->successors)
		is_bypassed &= has_other_way_in(checker, line, next);
	if (is_bypassed)
		line->doubt |= DOUBT_DROPPED;
}

/*
 * A loop's head has a place for its first test, and one for the others. Other lines have one,
 * though a marker may be copied to each of several paths.
 */
static bool has_extra_places(const struct line_checker *checker, const struct line *line)
{
	const struct flow_graph *graph = checker->map->graph;

	if (line->tests_loop || !checker->copy->source->has_statements)
		return line->end - line->first > 1 + line->tests_loop;
	for (const struct arrival *each = line->first + 1; each < line->end; each++) {
		if (each->from || block_at(graph, each->address)->loop !=
					  block_at(graph, line->first->address)->loop)
			return true;
	}
	return false;
}

/* Whether some path from the dominator of @join goes round it, and does not end there. */
static bool can_be_skipped(const struct flow_graph *graph, const struct block *join)
{
	for (size_t i = join->dominator->order; i < join->order; i++) {
		const struct block *block = graph->ordered.items[i];

		FOR_EACH(next, block->successors) {
			if (!block->is_exceptional && next->order > join->order &&
			    next->successors.count)
				return true;
		}
	}
	return false;
}

/*
 * Two branches that end alike are given one tail, which has the lines of only one. Such a join is
 * not where a statement ends, since other paths go past it.
 */
static bool is_shared_tail(const struct flow_graph *graph, const struct arrival *arrival)
{
	const struct block *join = block_at(graph, arrival->address);
	size_t ways = 0;

	FOR_EACH(before, join->predecessors)
		ways += !is_back_edge(before, join) && !before->is_exceptional;
	return !arrival->from && ways > 1 && join->dominator && can_be_skipped(graph, join);
}

/*
 * The head of a loop is the line before its body. A body that is gone leaves no marker, so where
 * there are markers, only a head can be left to count wrongly.
 */
static bool has_lost_turns(const struct line_checker *checker, const struct line *line)
{
	const struct source_function *source = checker->copy->source;
	const struct line *next = line + 1 < checker->lines + checker->count ? line + 1 : line;

	if (line->is_vectorised || next->is_vectorised)
		return true;
	if (source->has_statements)
		return (line->replaces_loop || !line->has_effects) &&
		       has_several_statements(source, line->number);
	return line->replaces_loop || next->replaces_loop;
}

/* A line that ends a variable's life may have lost its own code, and kept that for exceptions. */
static bool is_only_cleanup(const struct flow_graph *graph, const struct line *line)
{
	for (const struct arrival *each = line->first; each < line->end; each++) {
		if (!block_at(graph, each->address)->is_exceptional)
			return false;
	}
	return true;
}

static void list_lines(struct line_checker *checker, arrival_list arrivals)
{
	for (struct arrival *each = arrivals.items; each < arrivals.items + arrivals.count;
	     each++) {
		if (each == arrivals.items || each[-1].line != each->line)
			APPEND(checker->lines, checker->count,
			       ((struct line){ .number = each->line, .first = each }));
		checker->lines[checker->count - 1].end = each + 1;
	}
}

void doubt_lines(struct code_map *map, const struct code_copy *copy, arrival_list lines)
{
	struct line_checker checker = { .map = map, .copy = copy };
	span_list spans = spans_within(map, copy);

	list_lines(&checker, lines);
	FOR_EACH(span, spans) {
		struct line *line = checker.count ? line_of(&checker, span) : NULL;

		if (!line || span->block->is_exceptional)
			continue;
		line->has_effects |= !!effect_in(map, span);
		check_instructions(&checker, span, line);
		if (span->copy == copy && span == last_span(map, span->block) &&
		    span->block->successors.count > 1)
			check_test(&checker, span->block, line);
	}
	for (size_t i = 0; i < checker.count; i++) {
		struct line *line = &checker.lines[i];

		if (has_extra_places(&checker, line) || has_lost_turns(&checker, line))
			line->doubt |= DOUBT_UNROLLED;
		if (is_only_cleanup(map->graph, line))
			line->doubt |= DOUBT_DROPPED;
		for (struct arrival *each = line->first; each < line->end; each++)
			each->doubt |=
				line->doubt |
				(is_shared_tail(map->graph, each) ? DOUBT_MERGED : DOUBT_NONE);
	}
	free(checker.lines);
}
