// SPDX-License-Identifier: GPL-2.0-or-later
/* See forms.h. */
#include "translator/providers/forms.h"

#include "translator/debuginfo/pattern.h"

static const char *argument_form(const struct component *component)
{
	if (!component->argument)
		return "";
	return component->argument->kind == EXPR_STRING ? "(S)" : "(N)";
}

const char *point_form(struct compilation *cx, const struct probe_point *point)
{
	const char *form = "";

	FOR_EACH(component, point->components)
		form = arena_printf(cx, "%s%s%s%s", form, *form ? "." : "", component.name,
				    argument_form(&component));
	return form;
}

string_list all_forms(struct compilation *cx)
{
	string_list forms = { 0 };

	for (const struct provider *const *provider = providers; *provider; provider++) {
		for (const char *const *form = (*provider)->forms; *form; form++)
			PUSH(cx, forms, *form);
	}
	return forms;
}

bool point_has_wildcard(const struct probe_point *point)
{
	FOR_EACH(component, point->components) {
		if (strpbrk(component.name, "*?["))
			return true;
	}
	return false;
}

/* @count components of each are left. */
static bool components_match(struct compilation *cx, const struct component *patterns,
			     size_t pattern_count, const struct component *components, size_t count)
{
	const char *name;

	if (!pattern_count || !count)
		return pattern_count == count;
	name = components[0].name;
	for (size_t last = 0;; last++) {
		if (streq(argument_form(patterns), argument_form(&components[last])) &&
		    wildcard_matches(patterns->name, name) &&
		    components_match(cx, patterns + 1, pattern_count - 1, components + last + 1,
				     count - last - 1))
			return true;
		if (last + 1 == count || components[last].argument || !strstr(patterns->name, "**"))
			return false;
		name = arena_printf(cx, "%s.%s", name, components[last + 1].name);
	}
}

bool point_matches(struct compilation *cx, const struct probe_point *pattern,
		   const struct probe_point *point)
{
	return components_match(cx, pattern->components.items, pattern->components.count,
				point->components.items, point->components.count);
}

/* Its arguments are those of @pattern, in order. NULL if they do not fit. */
static struct probe_point *point_of_form(struct compilation *cx, const char *form,
					 const struct probe_point *pattern)
{
	struct probe_point *point = NEW(cx, struct probe_point);
	const struct component *donor = pattern->components.items;
	const struct component *end = donor + pattern->components.count;

	*point = *pattern;
	point->components = (__typeof__(point->components)){ 0 };
	for (char *rest = arena_printf(cx, "%s", form); rest;) {
		const char *part = strsep(&rest, "."), *argument = strchrnul(part, '(');
		struct component component = { arena_copy(cx, part, (size_t)(argument - part)) };

		while (*argument && donor < end && !component.argument)
			component.argument = donor++->argument;
		if (!streq(argument, argument_form(&component)))
			return NULL;
		PUSH(cx, point->components, component);
	}
	return point;
}

point_list built_in_points(struct compilation *cx, const struct probe_point *pattern)
{
	const char *only = point_has_wildcard(pattern) ? NULL : point_form(cx, pattern);
	point_list points = { 0 };

	for (const struct provider *const *provider = providers; *provider; provider++) {
		for (const char *const *form = (*provider)->forms; *form; form++) {
			struct probe_point *point = !only || streq(*form, only) ?
							    point_of_form(cx, *form, pattern) :
							    NULL;

			if (point && point_matches(cx, pattern, point))
				PUSH(cx, points, point);
		}
	}
	return points;
}
