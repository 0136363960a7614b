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

arrival_list find_entries(struct compilation *cx, struct image *image, uint64_t reference,
			  uint64_t stated)
{
	struct code_map *map;
	struct code_copy *copy = find_code_copy(cx, image, reference, &map);
	arrival_list entries = { 0 }, others = { 0 };

	if (copy && is_forwarder(image, map, copy))
		return entries;
	if (copy) {
		entries = entries_by_markers(map, copy);
		others = entries_by_spans(map, copy);
	}
	if (!entries.count)
		entries = others;
	/* Instructions that no marker leads to show that one has been lost. */
	for (size_t i = 0; others.count && map->markers.count && i < entries.count; i++)
		entries.items[i].doubt |= DOUBT_DROPPED;
	if (entries.count)
		return make_probeable(map, entries);
	PUSH(cx, entries, ((struct arrival){ .address = stated, .doubt = DOUBT_UNREADABLE }));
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
