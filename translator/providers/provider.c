// SPDX-License-Identifier: GPL-2.0-or-later
/* The table of probe families. */
#include "translator/providers/provider.h"

#include "translator/providers/forms.h"
#include "translator/syntax/printer.h"

const struct provider *const providers[] = {
	&lifecycle_provider, &timer_provider,	   &kernel_code_provider,
	&user_code_provider, &tracepoint_provider, NULL,
};

void resolve_point(struct resolution *resolution)
{
	const char *wanted = point_form(resolution->cx, resolution->point);

	for (const struct provider *const *provider = providers; *provider; provider++) {
		for (const char *const *form = (*provider)->forms; *form; form++) {
			if (streq(*form, wanted))
				resolution->provider = *provider;
		}
	}
	resolution->provider->resolve(resolution);
}

const struct component *find_component(const struct probe_point *point, const char *name)
{
	for (size_t i = 0; i < point->components.count; i++) {
		if (streq(point->components.items[i].name, name))
			return &point->components.items[i];
	}
	return NULL;
}

struct probe_point point_with_argument(struct compilation *cx, const struct probe_point *point,
				       const char *name, const struct expr *argument)
{
	struct probe_point copy = *point;

	copy.components.items = NEW_ARRAY(cx, struct component, point->components.capacity);
	FOR_EACH(component, point->components) {
		if (streq(component.name, name))
			component.argument = argument;
		copy.components.items[component_index] = component;
	}
	return copy;
}

const char *site_name(const struct resolution *resolution, const char *name, const char *argument)
{
	struct expr text = { .kind = EXPR_STRING, .text = argument };
	struct probe_point point =
		point_with_argument(resolution->cx, resolution->point, name, &text);

	return point_text(resolution->cx, &point);
}
