// SPDX-License-Identifier: GPL-2.0-or-later
/* kernel.trace. */
#include "translator/debuginfo/pattern.h"
#include "translator/debuginfo/vmlinux.h"
#include "translator/providers/provider.h"

#define ITERATOR_PREFIX "__traceiter_"

static void add_tracepoint(struct resolution *resolution, const char *name)
{
	struct site site = {
		.name = site_name(resolution, "trace", name),
		.detail = name,
		.object =
			(uint32_t)string_set_add(resolution->cx, &resolution->state->events, name),
	};

	PUSH(resolution->cx, resolution->sites, site);
}

/* Each tracepoint has one iterator, and nothing else is named like one. */
static void resolve_tracepoint(struct resolution *resolution)
{
	struct compilation *cx = resolution->cx;
	const char *pattern = find_component(resolution->point, "trace")->argument->text;
	struct image *image = vmlinux_open(cx, &resolution->problem);
	struct suggestions near = { .wanted = pattern };
	symbol_list symbols;

	if (!image)
		return;
	symbols = image_symbols(cx, image);
	FOR_EACH(symbol, symbols) {
		const char *name;

		if (!starts_with(symbol.name, ITERATOR_PREFIX) || strchr(symbol.name, '.'))
			continue;
		name = symbol.name + strlen(ITERATOR_PREFIX);
		if (wildcard_matches(pattern, name))
			add_tracepoint(resolution, name);
		else
			suggestions_offer(&near, name);
	}
	if (resolution->sites.count)
		return;
	resolution->problem.message = arena_printf(cx, "the kernel has no tracepoint %s", pattern);
	resolution->problem.hint =
		strchr(pattern, ':') ?
			"give its name alone, without the subsystem" :
			suggestions_hint(cx, &near,
					 "list them with: tapline -l 'kernel.trace(\"*\")'");
}

const struct provider tracepoint_provider = {
	.runtime_name = "tl_provider_tracepoint",
	.timing = RUNS_AT_HIT,
	.forms = (const char *const[]){ "kernel.trace(S)", NULL },
	.resolve = resolve_tracepoint,
};
