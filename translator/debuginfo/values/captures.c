// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Makes variables of a lambda's captures. clang describes only the closure. gcc has variables too,
 * but places them through the closure's slot in the frame, and often not at all when it optimises.
 */
#include "translator/debuginfo/values/captures.h"

#include <dwarf.h>

#include "translator/debuginfo/values/datum.h"

#define GCC_PREFIX "__"

static const struct scope_variable *find_closure(struct compilation *cx, const struct scope *scope)
{
	const char *function = dwarf_diename(scope->code->function);

	if (!function || !starts_with(function, "operator()"))
		return NULL;
	for (size_t i = 0; i < scope->variables.count; i++) {
		const struct scope_variable *each = &scope->variables.items[i];

		if (each->role == ROLE_PARAMETER && each->type->kind == CTYPE_POINTER &&
		    (streq(each->name, "$__closure") ||
		     (streq(each->name, "$this") && !ctype_target(cx, each->type)->tag)))
			return each;
	}
	return NULL;
}

static struct location location_of_datum(struct compilation *cx, const struct datum *datum)
{
	const struct formula *address = datum_address(cx, datum);
	const struct formula *value = address ? NULL : datum_value(cx, datum);

	if (!address && !value)
		return location_behind(datum->location.obstacle);
	return location_of_whole(cx, address ? PIECE_MEMORY : PIECE_VALUE, address ?: value);
}

/* The outermost, since an inner one would only hide the capture. */
static struct scope_variable *variable_named(struct scope *scope, const char *name)
{
	for (size_t i = scope->variables.count; i-- > 0;) {
		if (streq(scope->variables.items[i].name, name))
			return &scope->variables.items[i];
	}
	return NULL;
}

void add_captures(struct compilation *cx, struct scope *scope)
{
	const struct scope_variable *found = find_closure(cx, scope);
	bool is_from_gcc = found && streq(found->name, "$__closure"), is_current;
	struct datum closure;
	member_list members;

	if (!found)
		return;
	closure = datum_of_variable(cx, scope->image, scope->code, found->type, found->location);
	/* A mutable lambda may have a newer value, which it has yet to store. */
	is_current = scope->code->is_copy_entry ||
		     ends_with(ctype_target(cx, closure.type)->spelling, "const");
	closure = datum_pointee(cx, &closure);
	members = ctype_members(cx, closure.type);
	FOR_EACH(member, members) {
		struct datum capture = datum_member(cx, &closure, &member);
		struct scope_variable *variable;
		const char *name = member.name;

		if (!name || (is_from_gcc && !starts_with(name, GCC_PREFIX)))
			continue;
		name = arena_printf(cx, "$%s", name + (is_from_gcc ? strlen(GCC_PREFIX) : 0));
		variable = variable_named(scope, name);
		if (!variable)
			PUSH(cx, scope->variables,
			     ((struct scope_variable){ .name = name,
						       .role = ROLE_LOCAL,
						       .type = member.type,
						       .location =
							       location_of_datum(cx, &capture) }));
		else if (is_from_gcc && is_current && !location_exists(&variable->location) &&
			 dwarf_hasattr_integrate(&variable->die, DW_AT_artificial))
			variable->location = location_of_datum(cx, &capture);
	}
}
