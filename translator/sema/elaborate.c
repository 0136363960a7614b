// SPDX-License-Identifier: GPL-2.0-or-later
/* The order of elaboration. */
#include "translator/options.h"
#include "translator/sema/passes.h"

#define DEFAULT_WRAPPING_ROWS 2048

void use_file(struct elaboration *elaboration, struct library_file *file)
{
	if (!file->is_used)
		PUSH(elaboration->cx, elaboration->used_files, file);
	file->is_used = true;
}

struct routine *add_routine(struct elaboration *elaboration, const char *name, struct span span)
{
	struct routine *routine = NEW(elaboration->cx, struct routine);

	routine->name = name;
	routine->span = span;
	routine->number = elaboration->program->routines.count;
	PUSH(elaboration->cx, elaboration->program->routines, routine);
	return routine;
}

int64_t row_limit(const struct compilation *cx, const struct variable *array)
{
	if (array->global->size)
		return array->global->size->number;
	if (cx->options->limits.map_rows)
		return cx->options->limits.map_rows;
	return array->global->wraps ? DEFAULT_WRAPPING_ROWS : 0;
}

/* A handler can call a function of a tapset, whose own probes then need handlers in turn. */
static void gather_routines(struct elaboration *elaboration)
{
	const routine_list *routines = &elaboration->program->routines;
	size_t resolved = 0;

	for (size_t i = 0; i < elaboration->library->script_file_count; i++)
		use_file(elaboration, elaboration->library->files.items[i]);
	FOR_EACH(file, elaboration->used_files) {
		FOR_EACH(code, file->tree->embedded)
			report_unsupported(elaboration->cx, code->span, "embedded C");
		FOR_EACH(probe, file->tree->probes) {
			bool is_listed = !elaboration->cx->options->listed_point || file_index == 0;

			if (!probe->names.count && is_listed)
				expand_probe(elaboration, probe);
		}
		while (resolved < routines->count)
			resolve_names(elaboration, routines->items[resolved++]);
	}
}

static void check_has_probes(struct compilation *cx, const struct library *library,
			     const struct program *program)
{
	if (program->probes.count || cx->options->listed_point)
		return;
	diag_error(cx, (struct span){ library->files.items[0]->tree->source },
		   "the script has no probe that can run");
	diag_hint(cx, "add one, such as: probe oneshot { println(\"hello\") }");
}

void elaborate(struct compilation *cx, struct library *library, struct program *program)
{
	struct elaboration elaboration = { cx, library, program };

	check_declarations(&elaboration);
	gather_routines(&elaboration);
	if (!cx->error_count)
		check_has_probes(cx, library, program);
	if (!cx->error_count)
		infer_types(cx, program);
	if (!cx->error_count)
		find_effects(cx, program);
	if (!cx->error_count)
		plan_sharing(cx, program);
}
