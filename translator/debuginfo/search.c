// SPDX-License-Identifier: GPL-2.0-or-later
/* See search.h. */
#include "translator/debuginfo/search.h"

#include "translator/debuginfo/lines.h"

struct search {
	struct compilation *cx;
	struct image *image;
	const struct function_index *index;
	const struct code_pattern *pattern;
	unsigned int wanted;
	place_list places;

	/* How near the search came, for when it finds nothing. */
	const struct indexed_function *named, *in_file, *at_lines;
	uint32_t line_before, line_after;
};

static const char *image_title(const struct image *image)
{
	return image->is_kernel ? "the kernel" : image->path;
}

static void add_place(struct search *search, const struct indexed_function *function,
		      const struct indexed_copy *copy, struct line_start start)
{
	struct code_place place = {
		.function = search->index->strings + function->name,
		.file = search->index->strings + function->file,
		.line = start.line,
		.address = start.address,
		.is_call_entry = copy->kind == COPY_CALLED && start.address == copy->entry,
		.die = copy->die,
	};

	PUSH(search->cx, search->places, place);
}

static void note_nearby_line(struct search *search, const struct indexed_function *function,
			     uint32_t line)
{
	const struct code_pattern *pattern = search->pattern;
	uint32_t asked =
		pattern->lines.items[0].first + (pattern->lines_are_relative ? function->line : 0);

	if (line < asked && line > search->line_before)
		search->line_before = line;
	if (line > asked && (!search->line_after || line < search->line_after))
		search->line_after = line;
}

static void search_lines(struct search *search, const struct indexed_function *function,
			 const struct indexed_copy *copy)
{
	line_list lines = find_lines(search->cx, search->image, function, copy);

	FOR_EACH(start, lines) {
		if (pattern_has_lines(search->pattern, function->line, start.line, start.line))
			add_place(search, function, copy, start);
		else
			note_nearby_line(search, function, start.line);
	}
}

static void search_function(struct search *search, const struct indexed_function *function)
{
	const struct indexed_copy *copies = search->index->copies + function->first_copy;

	search->named = function;
	if (!pattern_has_file(search->pattern, search->index->strings + function->file))
		return;
	search->in_file = function;
	if (!pattern_has_lines(search->pattern, function->line, function->line,
			       function->last_line))
		return;
	search->at_lines = function;
	for (const struct indexed_copy *copy = copies; copy < copies + function->copy_count;
	     copy++) {
		if (search->wanted & WANT_LINES)
			search_lines(search, function, copy);
		else if ((copy->kind == COPY_CALLED && search->wanted & WANT_CALLED) ||
			 (copy->kind == COPY_INLINED && search->wanted & WANT_INLINED))
			add_place(search, function, copy,
				  (struct line_start){ function->line, copy->entry });
	}
}

static size_t first_function_from(const struct function_index *index, const char *name)
{
	size_t low = 0, high = index->function_count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (strcmp(index->strings + index->functions[middle].name, name) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static void search_index(struct search *search)
{
	const struct function_index *index = search->index;
	const char *pattern = search->pattern->function;
	const char *prefix = arena_copy(search->cx, pattern, strcspn(pattern, "*?[\\"));

	for (size_t i = first_function_from(index, prefix); i < index->function_count; i++) {
		const char *name = index->strings + index->functions[i].name;

		if (!starts_with(name, prefix))
			break;
		if (wildcard_matches(pattern, name))
			search_function(search, &index->functions[i]);
	}
}

/* For code without debuginfo: assembly, aliases, and programs built without -g. */
static void search_symbols(struct search *search)
{
	symbol_list symbols = image_symbols(search->cx, search->image);

	FOR_EACH(symbol, symbols) {
		struct code_place place = { symbol.name, .address = symbol.address,
					    .is_call_entry = true };

		if (symbol.is_function && !strchr(symbol.name, '.') &&
		    !starts_with(symbol.name, "__pfx_") &&
		    wildcard_matches(search->pattern->function, symbol.name))
			PUSH(search->cx, search->places, place);
	}
}

static void explain_unknown_name(struct search *search, struct problem *problem)
{
	const char *name = search->pattern->function;
	struct suggestions near = { .wanted = name };
	symbol_list symbols = image_symbols(search->cx, search->image);

	for (size_t i = 0; search->index && i < search->index->function_count; i++)
		suggestions_offer(&near, search->index->strings + search->index->functions[i].name);
	FOR_EACH(symbol, symbols) {
		if (symbol.is_function)
			suggestions_offer(&near, symbol.name);
	}
	problem->message = arena_printf(search->cx, "%s has no function %s%s",
					image_title(search->image),
					has_wildcard(name) ? "that matches " : "", name);
	problem->hint = suggestions_hint(
		search->cx, &near,
		search->index ?
			"list the functions with -l and a wildcard, as in function(\"*part*\")" :
			"it has no debuginfo: build it with -g, or install its -dbgsym package");
}

static void explain_lines(struct search *search, struct problem *problem)
{
	uint32_t before = search->line_before, after = search->line_after;

	problem->message = arena_printf(search->cx, "no code of %s starts at the lines asked for",
					search->pattern->function);
	if (before && after)
		problem->hint = arena_printf(
			search->cx, "the nearest lines with code are %u and %u", before, after);
	else if (before || after)
		problem->hint = arena_printf(search->cx, "the nearest line with code is %u",
					     before ? before : after);
	else
		problem->hint = "list the lines with -l and a pattern that ends in :*";
}

static void explain(struct search *search, struct problem *problem)
{
	struct compilation *cx = search->cx;
	const char *name = search->pattern->function;

	if (!search->index && (search->pattern->file || !(search->wanted & WANT_CALLED))) {
		problem->message =
			arena_printf(cx, "the debuginfo of %s is missing", search->image->path);
		problem->hint = "build it with -g, or install its -dbgsym package";
	} else if (!search->index || !search->named) {
		explain_unknown_name(search, problem);
	} else if (!search->in_file) {
		problem->message = arena_printf(cx, "no function %s is in a file that matches %s",
						name, search->pattern->file);
		problem->hint = arena_printf(cx, "%s is in %s",
					     search->index->strings + search->named->name,
					     search->index->strings + search->named->file);
	} else if (!search->at_lines || search->wanted & WANT_LINES) {
		explain_lines(search, problem);
	} else if (search->wanted & WANT_CALLED) {
		problem->message = arena_printf(
			cx, "%s is always inlined, so it is never called and never returns", name);
		problem->hint = "leave out .call or .return, or probe a function that calls it";
	} else {
		problem->message = arena_printf(cx, "%s is never inlined", name);
		problem->hint = "leave out .inline";
	}
}

place_list search_code(struct compilation *cx, struct image *image,
		       const struct code_pattern *pattern, unsigned int wanted,
		       struct problem *problem)
{
	struct search search = { .cx = cx, .image = image, .pattern = pattern, .wanted = wanted };
	Dwarf_Addr bias;

	if (image_dwarf(image, &bias)) {
		bool needs_walk = wanted != WANT_CALLED || has_wildcard(pattern->function) ||
				  pattern->lines.count;

		search.index = needs_walk ? index_whole(cx, image) :
					    index_for_calls(cx, image, pattern->function);
		search_index(&search);
	}
	if (!search.named && !pattern->file && wanted & WANT_CALLED)
		search_symbols(&search);
	if (!search.places.count)
		explain(&search, problem);
	return search.places;
}
