// SPDX-License-Identifier: GPL-2.0-or-later
/* See declarations.h. gcc states no place for a lambda, a coroutine's body or an OpenMP region. */
#include "translator/debuginfo/declarations.h"

/* From a copy to its origin, and on to a declaration. */
#define LONGEST_CHAIN 3

/* dwarf_decl_file() looks in the wrong unit under LTO, and rejects DWARF 5's file 0. */
static struct declared_place stated_place(Dwarf_Die *die)
{
	struct declared_place place = { .line = (uint32_t)die_number(die, DW_AT_decl_line, 0),
					.column = (uint32_t)die_number(die, DW_AT_decl_column, 0) };
	Dwarf_Attribute attribute;
	Dwarf_Files *files;
	Dwarf_Word number;
	size_t count;

	if (!dwarf_formudata(dwarf_attr_integrate(die, DW_AT_decl_file, &attribute), &number) &&
	    dwarf_cu_die(attribute.cu, &place.unit, NULL, NULL, NULL, NULL, NULL, NULL) &&
	    !dwarf_getsrcfiles(&place.unit, &files, &count) && number < count)
		place.file = dwarf_filesrc(files, number, NULL, NULL);
	return place;
}

/* The DIE that has its name is the one that is nested as the source is. */
static Dwarf_Die named_die(Dwarf_Die *function)
{
	Dwarf_Die named = *function;
	Dwarf_Attribute attribute;

	for (int i = 0; i < LONGEST_CHAIN && !dwarf_hasattr(&named, DW_AT_name); i++)
		dwarf_formref_die(dwarf_attr(&named, DW_AT_abstract_origin, &attribute) ?:
					  dwarf_attr(&named, DW_AT_specification, &attribute),
				  &named);
	return named;
}

static struct declared_place place_of_parent(struct compilation *cx, struct image *image,
					     Dwarf_Die *function)
{
	Dwarf_Die named = named_die(function);
	die_list scopes = die_ancestors(cx, image, &named);

	while (scopes.count && dwarf_tag(&scopes.items[scopes.count - 1]) == DW_TAG_lexical_block)
		scopes.count--;
	if (!scopes.count || dwarf_tag(&scopes.items[scopes.count - 1]) == DW_TAG_namespace)
		return (struct declared_place){ 0 };
	return stated_place(&scopes.items[scopes.count - 1]);
}

/* A coroutine's body has the name of the function that starts it, which comes soon after. */
static struct declared_place place_of_namesake(Dwarf_Die *function)
{
	Dwarf_Die die = named_die(function);

	while (!dwarf_siblingof(&die, &die)) {
		if (dwarf_tag(&die) == DW_TAG_subprogram &&
		    dwarf_hasattr_integrate(&die, DW_AT_decl_file) &&
		    streq(dwarf_diename(&die) ?: "", dwarf_diename(function)))
			return stated_place(&die);
	}
	return (struct declared_place){ 0 };
}

static struct declared_place place_of_entry(struct image *image, Dwarf_Die *function)
{
	struct declared_place place = { 0 };
	Dwarf_Addr entry;
	Dwarf_Line *row;
	int line;

	if (!function_entry(image, function, &entry) ||
	    !dwarf_diecu(function, &place.unit, NULL, NULL) ||
	    !(row = dwarf_getsrc_die(&place.unit, entry)) || dwarf_lineno(row, &line))
		return place;
	place.file = dwarf_linesrc(row, NULL, NULL);
	place.line = (uint32_t)line;
	return place;
}

bool is_coroutine_body(Dwarf_Die *function)
{
	Dwarf_Die frame;

	return dwarf_hasattr_integrate(function, DW_AT_artificial) &&
	       !dwarf_hasattr_integrate(function, DW_AT_decl_file) &&
	       !dwarf_child(function, &frame) && streq(dwarf_diename(&frame) ?: "", "frame_ptr");
}

struct declared_place declared_at(struct compilation *cx, struct image *image, Dwarf_Die *function)
{
	struct declared_place place = stated_place(function);
	const char *name = place.file || image->is_kernel ? NULL : dwarf_diename(function);

	if (name && (starts_with(name, "operator()") || strchr(name, '.')))
		place = place_of_parent(cx, image, function);
	if (name && !place.file && is_coroutine_body(function))
		place = place_of_namesake(function);
	if (name && !place.file && dwarf_hasattr(function, DW_AT_artificial))
		place = place_of_entry(image, function);
	return place;
}
