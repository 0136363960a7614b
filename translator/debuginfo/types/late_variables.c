// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the DIEs that place static variables under LTO. */
#include "translator/debuginfo/types/late_variables.h"

#include "translator/debuginfo/elf/dies.h"
#include "translator/debuginfo/types/ctype.h"

#define DEEPEST_SCOPE 200

Dwarf_Die *origin_of(Dwarf_Die *die, Dwarf_Die *origin)
{
	Dwarf_Attribute attribute;

	return dwarf_formref_die(dwarf_attr(die, DW_AT_abstract_origin, &attribute), origin);
}

Dwarf_Die *home_unit(Dwarf_Die *die, Dwarf_Die *unit)
{
	Dwarf_Die home = *die, origin;

	for (unsigned int i = 0; i < DEEPEST_SCOPE && origin_of(&home, &origin); i++)
		home = origin;
	dwarf_diecu(&home, unit, NULL, NULL);
	/* dwz shares a unit among files, so that is the home of none. */
	return dwarf_tag(unit) == DW_TAG_compile_unit ? unit : dwarf_diecu(die, unit, NULL, NULL);
}

bool is_in_late_unit(Dwarf_Die *die)
{
	return is_made_by(die, "GNU GIMPLE");
}

/* A thread-local variable's expression starts with its offset. */
static bool is_static(Dwarf_Die *variable)
{
	Dwarf_Attribute attribute;
	Dwarf_Op *ops;
	size_t count;

	return !dwarf_getlocation(dwarf_attr(variable, DW_AT_location, &attribute), &ops, &count) &&
	       count &&
	       (ops->atom == DW_OP_addr || ops[count - 1].atom == DW_OP_form_tls_address ||
		ops[count - 1].atom == DW_OP_GNU_push_tls_address) &&
	       ops[count - 1].atom != DW_OP_stack_value;
}

static void add_variables(struct compilation *cx, struct dictionary *variables, Dwarf_Die *scope,
			  unsigned int depth)
{
	Dwarf_Die die, early, *kept;

	for (int end = dwarf_child(scope, &die); !end; end = dwarf_siblingof(&die, &die)) {
		if (dwarf_tag(&die) != DW_TAG_variable) {
			if (dwarf_tag(&die) != DW_TAG_inlined_subroutine && depth < DEEPEST_SCOPE)
				add_variables(cx, variables, &die, depth + 1);
		} else if (is_static(&die) && origin_of(&die, &early)) {
			kept = NEW(cx, Dwarf_Die);
			*kept = die;
			dictionary_put_at(cx, variables, early.addr, kept);
		}
	}
}

Dwarf_Die *late_variable(struct compilation *cx, struct image *image, Dwarf_Die *early)
{
	struct image_types *types = image_types(cx, image);

	if (!types->late_variables) {
		die_list units = image_units(cx, image, false);

		types->late_variables = NEW(cx, struct dictionary);
		FOR_EACH(unit, units) {
			if (is_in_late_unit(&unit))
				add_variables(cx, types->late_variables, &unit, 0);
		}
	}
	return dictionary_get_at(types->late_variables, early->addr);
}
