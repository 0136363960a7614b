// SPDX-License-Identifier: GPL-2.0-or-later
/* Looks up the variables of a site. */
#include "translator/debuginfo/values/scope.h"

#include "translator/debuginfo/values/variables.h"

void scope_add_argument(struct compilation *cx, struct scope *scope, const char *name,
			enum variable_role role, struct ctype *type, unsigned int number,
			bool is_writable)
{
	struct scope_variable variable = {
		.name = arena_printf(cx, "$%s", name),
		.role = role,
		.type = type,
		.location = location_of_whole(cx, is_writable ? PIECE_SLOT : PIECE_VALUE,
					      formula_leaf(cx, TL_STEP_ARGUMENT, number)),
	};

	PUSH(cx, scope->variables, variable);
}

void scope_add_accessors(struct compilation *cx, struct scope *scope, const char *name,
			 const struct accessors *accessors)
{
	PUSH(cx, scope->variables,
	     ((struct scope_variable){ .name = name, .role = ROLE_OTHER, .accessors = accessors }));
}

struct scope *scope_filled(struct compilation *cx, struct scope *scope)
{
	void (*fill)(struct compilation *, struct scope *) = scope->fill;

	scope->fill = NULL;
	if (fill)
		fill(cx, scope);
	return scope;
}

const struct scope_variable *scope_find(struct compilation *cx, struct scope *scope,
					const char *name)
{
	if (!scope)
		return NULL;
	FOR_EACH(variable, scope_filled(cx, scope)->variables) {
		if (streq(variable.name, name))
			return &scope->variables.items[variable_index];
	}
	return scope->code && !scope->at_entry ? find_file_variable(cx, scope->code, name) : NULL;
}

/* Returns NULL unless the site is in code that DWARF describes. */
static Dwarf_Die *function_of_scope(struct compilation *cx, struct scope *scope)
{
	const struct code_point *point =
		scope && scope->image ? scope_filled(cx, scope->at_entry ?: scope)->code : NULL;

	return point ? point->function : NULL;
}

struct ctype *scope_find_ctype(struct compilation *cx, struct scope *scope, const char *name)
{
	Dwarf_Die *function = function_of_scope(cx, scope);

	return function ? find_ctype_beside(cx, scope->image, function, name) : NULL;
}

bool scope_find_enumerator(struct compilation *cx, struct scope *scope, const char *name,
			   int64_t *value)
{
	Dwarf_Die *function = function_of_scope(cx, scope);

	return function && dwarf_find_enumerator(cx, scope->image, function, name, value);
}

bool scope_hides(const struct scope *scope, size_t number)
{
	for (size_t i = 0; i < number; i++) {
		if (streq(scope->variables.items[i].name, scope->variables.items[number].name))
			return true;
	}
	return false;
}

static const char *describe_own(struct compilation *cx, struct scope *scope, struct scope *outer)
{
	const char *text = "";

	FOR_EACH(variable, scope_filled(cx, scope)->variables) {
		if (outer &&
		    (variable.role != ROLE_PARAMETER || scope_find(cx, outer, variable.name)))
			continue;
		if (variable.accessors && !starts_with(variable.name, "$$"))
			text = arena_printf(cx, "%s %s:string", text, variable.name);
		else if (location_exists(&variable.location) && !scope_hides(scope, variable_index))
			text = arena_printf(cx, "%s %s:%s", text, variable.name,
					    variable.type->spelling);
	}
	return text;
}

const char *describe_scope(struct compilation *cx, struct scope *scope)
{
	if (!scope)
		return "";
	return arena_printf(cx, "%s%s", describe_own(cx, scope, NULL),
			    scope->at_entry ? describe_own(cx, scope->at_entry, scope) : "");
}
