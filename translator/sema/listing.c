// SPDX-License-Identifier: GPL-2.0-or-later
/* Prints the elaborated program, and lists of probe points. */
#include "translator/sema/listing.h"

#include "translator/base/options.h"

static const char *describe_sharing(const struct variable *global)
{
	if (global->sharing == TL_SHARED_SHARDED)
		return "per CPU";
	if (global->sharing == TL_SHARED_STRIPED)
		return "locked by thread";
	return global->needs_lock ? "locked" : "needs no lock";
}

static const char *variable_type(const struct variable *variable)
{
	return type_name(variable->is_untyped ? TYPE_UNKNOWN : variable->type);
}

static void print_global(FILE *out, const struct variable *global)
{
	fprintf(out, "%s:%s", global->name, type_name(global->type));
	for (size_t i = 0; i < global->key_count; i++)
		fprintf(out, "%s%s", i ? ", " : " [", type_name(global->key_types[i]));
	fprintf(out, "%s /* %s */\n", global->key_count ? "]" : "", describe_sharing(global));
}

const char *function_signature(struct compilation *cx, const struct routine *function)
{
	const char *text = arena_printf(cx, "%s:%s (", function->name, type_name(function->result));

	for (size_t i = 0; i < function->parameter_count; i++)
		text = arena_printf(cx, "%s%s%s:%s", text, i ? ", " : "",
				    function->locals.items[i]->name,
				    variable_type(function->locals.items[i]));
	return arena_printf(cx, "%s)", text);
}

void print_program(struct compilation *cx, FILE *out, const struct program *program)
{
	fputs("# globals\n", out);
	FOR_EACH(global, program->globals)
		print_global(out, global);
	fputs("# functions\n", out);
	FOR_EACH(routine, program->routines) {
		if (routine->function)
			fprintf(out, "%s\n", function_signature(cx, routine));
	}
	fputs("# probes\n", out);
	FOR_EACH(probe, program->probes) {
		FOR_EACH(site, probe.sites)
			fprintf(out, "%s%s%s\n", site.name, site.doubt ? " /* inexact */" : "",
				probe.handler->is_threaded ? " /* in the session thread */" : "");
	}
}

static const char *listed_name(struct compilation *cx, const struct probe *probe,
			       const struct site *site)
{
	const char *text = probe->alias ? probe->alias : site->name;

	if (!cx->options->list_variables)
		return text;
	FOR_EACH(local, probe->handler->locals)
		text = arena_printf(cx, "%s %s:%s", text, local->name, variable_type(local));
	return arena_printf(cx, "%s%s", text, describe_scope(cx, site->scope));
}

void print_sorted(FILE *out, string_list lines)
{
	SORT(lines, compare_strings);
	FOR_EACH(line, lines) {
		if (!line_index || !streq(line, lines.items[line_index - 1]))
			fprintf(out, "%s\n", line);
	}
}

void list_points(struct compilation *cx, FILE *out, const struct program *program)
{
	string_list names = { 0 };

	FOR_EACH(probe, program->probes) {
		FOR_EACH(site, probe.sites)
			PUSH(cx, names, listed_name(cx, &probe, &site));
	}
	print_sorted(out, names);
}
