// SPDX-License-Identifier: GPL-2.0-or-later
/* Routines that elaboration writes for one global, in the script language. */
#include "translator/sema/resolve/resolve.h"
#include "translator/syntax/parse.h"

static const struct script_file *parse_text(struct elaboration *elaboration, const char *text)
{
	struct source *source = source_create(elaboration->cx, "<generated>", text, strlen(text));

	source->is_library = source->is_bundled = true;
	return parse_file(elaboration->cx, source, NULL);
}

struct routine *generate_function(struct elaboration *elaboration, struct variable *global,
				  const char *text)
{
	struct routine *function =
		add_function(elaboration, parse_text(elaboration, text)->functions.items[0]);

	function->owner = global;
	return function;
}

void generate_probe(struct elaboration *elaboration, struct variable *global, const char *text)
{
	const routine_list *routines = &elaboration->program->routines;
	size_t first = routines->count;

	expand_probe(elaboration, parse_text(elaboration, text)->probes.items[0]);
	for (size_t i = first; i < routines->count; i++)
		routines->items[i]->owner = global;
	resolve_names(elaboration);
}

const char *key_names(struct compilation *cx, const struct variable *global)
{
	const char *names = "";

	for (size_t i = 0; i < global->key_count; i++)
		names = arena_printf(cx, "%s%sk%zu", names, i ? ", " : "", i);
	return names;
}
