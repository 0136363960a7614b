// SPDX-License-Identifier: GPL-2.0-or-later
/* See declarations.h. gcc states no place for a lambda, a coroutine's body or an OpenMP region. */
#include "translator/debuginfo/declarations.h"

static uint32_t number_of(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number = 0;

	dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &number);
	return (uint32_t)number;
}

/* dwarf_decl_file() looks in the wrong unit under LTO, and rejects DWARF 5's file 0. */
static struct declared_place stated_place(Dwarf_Die *die)
{
	struct declared_place place = { .line = number_of(die, DW_AT_decl_line),
					.column = number_of(die, DW_AT_decl_column) };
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
static struct declared_place place_of_parent(struct compilation *cx, struct image *image,
					     Dwarf_Die *function)
{
	Dwarf_Die named = *function;
	Dwarf_Attribute attribute;
	die_list scopes;

	for (int i = 0; i < 3 && !dwarf_hasattr(&named, DW_AT_name); i++)
		dwarf_formref_die(dwarf_attr(&named, DW_AT_abstract_origin, &attribute) ?:
					  dwarf_attr(&named, DW_AT_specification, &attribute),
				  &named);
	scopes = die_ancestors(cx, image, &named);
	while (scopes.count && dwarf_tag(&scopes.items[scopes.count - 1]) == DW_TAG_lexical_block)
		scopes.count--;
	if (!scopes.count || dwarf_tag(&scopes.items[scopes.count - 1]) == DW_TAG_namespace)
		return (struct declared_place){ 0 };
	return stated_place(&scopes.items[scopes.count - 1]);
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

struct declared_place declared_at(struct compilation *cx, struct image *image, Dwarf_Die *function)
{
	struct declared_place place = stated_place(function);
	const char *name = place.file || image->is_kernel ? NULL : dwarf_diename(function);

	if (name && (starts_with(name, "operator()") || strchr(name, '.')))
		place = place_of_parent(cx, image, function);
	if (name && !place.file && dwarf_hasattr(function, DW_AT_artificial))
		place = place_of_entry(image, function);
	return place;
}
