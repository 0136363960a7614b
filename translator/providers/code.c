// SPDX-License-Identifier: GPL-2.0-or-later
/* See code.h. */
#include "translator/providers/code.h"

#include "translator/debuginfo/variables.h"
#include "translator/options.h"

static const struct component *code_component(const struct probe_point *point)
{
	const struct component *function = find_component(point, "function");

	return function ? function : find_component(point, "statement");
}

static unsigned int code_wanted(const struct probe_point *point, const struct code_pattern *pattern)
{
	if (find_component(point, "statement") && pattern->lines.count)
		return WANT_LINES;
	if (find_component(point, "inline"))
		return WANT_INLINED;
	if (find_component(point, "call") || find_component(point, "return"))
		return WANT_CALLED;
	return WANT_CALLED | WANT_INLINED;
}

/*
 * One place can be found twice: under two symbols, or in a copy and in a part within it. Copies
 * inlined one after the other can also start at one address, and then each is a hit.
 */
static const char *place_key(struct compilation *cx, const struct code_place *place, bool by_line)
{
	if (by_line)
		return arena_printf(cx, "%jx %s:%u", (uintmax_t)place->address, place->file,
				    place->line);
	return arena_printf(cx, "%jx %jx", (uintmax_t)place->address,
			    place->is_call_entry ? 0 : (uintmax_t)place->die);
}

/* -P: for code whose debuginfo describes its variables only from there on. */
static void skip_prologue(const struct image *image, struct code_place *place)
{
	Dwarf_Addr bias, *breakpoints = NULL;
	Dwarf_Die function;

	if (place->die && dwarf_offdie(image_dwarf(image, &bias), place->die, &function) &&
	    dwarf_entry_breakpoints(&function, &breakpoints) > 0 &&
	    breakpoints[0] + bias > place->address) {
		place->address = breakpoints[0] + bias;
		place->is_call_entry = false;
	}
	free(breakpoints);
}

place_list find_places(struct resolution *resolution, struct image *image)
{
	struct compilation *cx = resolution->cx;
	const struct probe_point *point = resolution->point;
	place_list found, places = { 0 };
	struct string_set seen = { 0 };
	struct code_pattern pattern;
	unsigned int wanted;

	if (!pattern_parse(cx, code_component(point)->argument->text, &pattern,
			   &resolution->problem))
		return places;
	wanted = code_wanted(point, &pattern);
	found = search_code(cx, image, &pattern, wanted, &resolution->problem);
	FOR_EACH(place, found) {
		if (cx->options->skip_prologues && place.is_call_entry && wanted != WANT_LINES &&
		    !find_component(point, "return"))
			skip_prologue(image, &place);
		if (string_set_add(cx, &seen, place_key(cx, &place, wanted == WANT_LINES)) ==
		    places.count)
			PUSH(cx, places, place);
	}
	return places;
}

struct site site_at(const struct resolution *resolution, struct image *image,
		    const struct code_place *place)
{
	struct compilation *cx = resolution->cx;
	bool is_return = find_component(resolution->point, "return");
	const char *where =
		place->file && *place->file ?
			arena_printf(cx, "%s@%s:%u", place->function, place->file, place->line) :
			place->function;

	return (struct site){
		.name = site_name(resolution, code_component(resolution->point)->name, where),
		.detail = place->function,
		.flags = TL_SITE_IN_CODE | (place->is_call_entry ? TL_SITE_ENTRY : 0) |
			 (is_return ? TL_SITE_RETURN : 0),
		.scope = code_scope(cx, image, place, is_return),
	};
}
