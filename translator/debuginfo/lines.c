// SPDX-License-Identifier: GPL-2.0-or-later
/* See lines.h. */
#include "translator/debuginfo/lines.h"

#include "translator/debuginfo/code_map.h"

static int compare_arrivals(const void *left, const void *right)
{
	const struct arrival *a = left, *b = right;

	return COMPARE(a->line, b->line)		 ?:
		       COMPARE(a->address, b->address)	 ?:
		       COMPARE(a->position, b->position) ?:
							   COMPARE(a->from, b->from);
}

arrival_list find_lines(struct compilation *cx, struct image *image, uint64_t reference)
{
	struct code_map *map;
	const struct code_copy *copy = find_code_copy(cx, image, reference, &map);
	arrival_list lines = { 0 };

	if (copy)
		lines = make_probeable(map, copy->source->has_statements ?
						    lines_by_markers(map, copy) :
						    lines_by_spans(map, copy));
	SORT(lines, compare_arrivals);
	if (copy && map->is_optimised)
		doubt_lines(map, copy, lines);
	return lines;
}

/* The destructor that frees an object calls the one that does the rest, and that is one call. */
static bool is_forwarder(struct image *image, const struct code_map *map, struct code_copy *copy)
{
	const char *name = die_linkage_name(&copy->die) ?: "";
	size_t length = strlen(name) - strlen("0Ev");
	span_list spans = { 0 };

	if (starts_with(dwarf_diename(&copy->die) ?: "", "~") && ends_with(name, "Ev"))
		spans = spans_within(map, copy);
	FOR_EACH(span, spans) {
		for (const struct instruction *each = span->first; each <= span->last; each++) {
			const struct symbol *callee =
				span->copy == copy && is_call_or_trap(map, each) ?
					function_symbol_at(map->cx, image, each->target) :
					NULL;

			if (callee && !strncmp(callee->name, name, length))
				return true;
		}
	}
	return false;
}

/* gcc can split a function in the middle of an inlined call, which then has a copy in each half. */
static bool is_second_half(struct image *image, const struct code_map *map,
			   const struct code_copy *copy)
{
	const struct symbol *symbol =
		function_symbol_at(map->cx, image, map->graph->entry->first->address);
	bool is_in_part = symbol && role_of_symbol(symbol->name) == SYMBOL_PART;

	FOR_EACH(marker, copy->markers) {
		if (marker->is_entry)
			return false;
	}
	for (const struct code_copy *outer = copy->caller; outer; outer = outer->caller)
		is_in_part |= outer->is_part;
	return is_in_part && map->markers.count && !copy->marked_entry;
}

/* clang gives no place to the call that two copies have come to share. */
static bool may_share_call(const struct code_map *map, const struct code_copy *copy)
{
	span_list spans = map->placeless_callees.table ? spans_within(map, copy) : (span_list){ 0 };

	FOR_EACH(span, spans) {
		for (const struct instruction *each = span->first; each <= span->last; each++) {
			if (each->kind == INSTRUCTION_CALL &&
			    dictionary_get_number(&map->placeless_callees, each->target))
				return true;
		}
	}
	return false;
}

static bool is_in_several_loops(const struct code_copy *copy)
{
	const struct marker *first = NULL;

	FOR_EACH(marker, copy->markers) {
		first = first || !marker->is_entry ? first : marker;
		if (marker->is_entry && marker->block->loop != first->block->loop)
			return true;
	}
	return false;
}

static arrival_list follow_copy(struct code_map *map, const struct code_copy *copy)
{
	arrival_list marked = entries_by_markers(map, copy), others = entries_by_spans(map, copy);
	arrival_list entries = marked.count ? marked : others;
	/* Instructions that no marker leads to show that one has been lost. */
	enum doubt doubt =
		(others.count && map->markers.count ? DOUBT_DROPPED : DOUBT_NONE) |
		(may_share_call(map, copy) ? DOUBT_MERGED : DOUBT_NONE) |
		(is_in_several_loops(copy) || others.count > 1 ? DOUBT_UNROLLED : DOUBT_NONE);

	for (size_t i = 0; i < entries.count; i++)
		entries.items[i].doubt |= doubt;
	return make_probeable(map, entries);
}

arrival_list find_entries(struct compilation *cx, struct image *image, uint64_t reference,
			  uint64_t stated)
{
	struct code_map *map;
	struct code_copy *copy = find_code_copy(cx, image, reference, &map);
	arrival_list entries = { 0 };

	if (copy && (is_forwarder(image, map, copy) || is_second_half(image, map, copy)))
		return entries;
	if (copy)
		entries = follow_copy(map, copy);
	if (!entries.count)
		PUSH(cx, entries,
		     ((struct arrival){ .address = stated, .doubt = DOUBT_UNREADABLE }));
	return entries;
}

/* clang also leaves no trace of a store that it has merged with another. */
bool may_vanish(struct compilation *cx, struct image *image, uint64_t reference)
{
	struct code_map *map;
	const struct code_copy *copy = find_code_copy(cx, image, reference, &map);
	span_list spans = copy ? spans_within(map, copy) : (span_list){ 0 };
	bool has_stores = false;

	FOR_EACH(span, spans) {
		for (const struct instruction *each = span->first; each <= span->last; each++) {
			if (is_call_or_trap(map, each))
				return false;
			has_stores |=
				effects_of_instruction(map->code, each->address).writes_memory;
		}
	}
	return !has_stores || !map->markers.count;
}
