// SPDX-License-Identifier: GPL-2.0-or-later
/* See variables.h. */
#include "translator/debuginfo/variables.h"

#include <dwarf.h>

#define DEEPEST_TYPE 32

static Dwarf_Die *type_of(Dwarf_Die *die, Dwarf_Die *type)
{
	Dwarf_Attribute attribute;

	return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), type);
}

static const char *spell_type_of(struct compilation *cx, Dwarf_Die *die, unsigned int depth)
{
	static const struct {
		int tag;
		const char *keyword, *suffix;
	} spellings[] = {
		{ DW_TAG_structure_type, .keyword = "struct" },
		{ DW_TAG_class_type, .keyword = "class" },
		{ DW_TAG_union_type, .keyword = "union" },
		{ DW_TAG_enumeration_type, .keyword = "enum" },
		{ DW_TAG_pointer_type, .suffix = "*" },
		{ DW_TAG_reference_type, .suffix = "&" },
		{ DW_TAG_array_type, .suffix = "[]" },
		{ DW_TAG_subroutine_type, .suffix = "()" },
		{ DW_TAG_const_type, .suffix = " const" },
		{ DW_TAG_volatile_type, .suffix = " volatile" },
		{ DW_TAG_restrict_type, .suffix = "" },
	};
	const char *name;
	Dwarf_Die type;

	if (depth > DEEPEST_TYPE || !type_of(die, &type))
		return "void";
	name = dwarf_diename(&type);
	for (size_t i = 0; i < ARRAY_SIZE(spellings); i++) {
		if (spellings[i].tag != dwarf_tag(&type))
			continue;
		if (spellings[i].keyword)
			return arena_printf(cx, "%s %s", spellings[i].keyword,
					    name ? name : "{...}");
		return arena_printf(cx, "%s%s", spell_type_of(cx, &type, depth + 1),
				    spellings[i].suffix);
	}
	return name ? name : "?";
}

static bool has_value_at(Dwarf_Die *variable, Dwarf_Addr address)
{
	Dwarf_Attribute attribute;
	Dwarf_Op *location;
	size_t length;

	return dwarf_hasattr_integrate(variable, DW_AT_const_value) ||
	       dwarf_getlocation_addr(dwarf_attr_integrate(variable, DW_AT_location, &attribute),
				      address, &location, &length, 1) > 0;
}

static const char *describe_scope(struct compilation *cx, Dwarf_Die *scope, Dwarf_Addr address,
				  bool only_parameters)
{
	const char *text = "";
	Dwarf_Die die;

	for (int end = dwarf_child(scope, &die); !end; end = dwarf_siblingof(&die, &die)) {
		int tag = dwarf_tag(&die);

		if (only_parameters && tag != DW_TAG_formal_parameter)
			continue;
		if (tag == DW_TAG_lexical_block && dwarf_haspc(&die, address) > 0)
			text = arena_printf(cx, "%s%s", text,
					    describe_scope(cx, &die, address, false));
		else if ((tag == DW_TAG_formal_parameter || tag == DW_TAG_variable) &&
			 dwarf_diename(&die) && has_value_at(&die, address))
			text = arena_printf(cx, "%s $%s:%s", text, dwarf_diename(&die),
					    spell_type_of(cx, &die, 0));
	}
	return text;
}

const char *describe_variables(struct compilation *cx, const struct image *image, Dwarf_Off die,
			       uint64_t address, bool at_return)
{
	Dwarf_Addr bias;
	Dwarf *dwarf = image_dwarf(image, &bias);
	Dwarf_Die function, type;
	const char *text;

	if (!die || !dwarf_offdie(dwarf, die, &function))
		return "";
	text = describe_scope(cx, &function, address - bias, at_return);
	if (!at_return || !type_of(&function, &type))
		return text;
	return arena_printf(cx, " $return:%s%s", spell_type_of(cx, &function, 0), text);
}
