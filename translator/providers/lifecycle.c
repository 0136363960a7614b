// SPDX-License-Identifier: GPL-2.0-or-later
/* begin, end and error, with a number that orders them; and never. */
#include "translator/providers/provider.h"
#include "translator/syntax/printer.h"

#define PHASE_NEVER UINT32_MAX

static uint32_t phase_of(const char *name)
{
	if (streq(name, "begin"))
		return TL_PHASE_BEGIN;
	if (streq(name, "end"))
		return TL_PHASE_END;
	return streq(name, "error") ? TL_PHASE_ERROR : PHASE_NEVER;
}

static void resolve_lifecycle(struct resolution *resolution)
{
	const struct component *component = &resolution->point->components.items[0];
	struct site site = {
		.name = point_text(resolution->cx, resolution->point),
		.detail = "",
		.object = phase_of(component->name),
		.order = component->argument ? component->argument->number : 0,
	};

	PUSH(resolution->cx, resolution->sites, site);
}

const struct provider lifecycle_provider = {
	.runtime_name = "tl_provider_lifecycle",
	.timing = RUNS_ALONE,
	.forms = (const char *const[]){ "begin", "begin(N)", "end", "end(N)", "error", "error(N)",
					"never", NULL },
	.resolve = resolve_lifecycle,
};
