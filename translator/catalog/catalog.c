// SPDX-License-Identifier: GPL-2.0-or-later
/* Gathers and prints the functions, aliases and probe points on offer. */
#include "translator/catalog/catalog.h"

#include <fnmatch.h>

#include "translator/catalog/variables.h"
#include "translator/providers/forms.h"
#include "translator/sema/elaborate.h"
#include "translator/sema/listing.h"
#include "translator/sema/resolve/aliases.h"
#include "translator/sema/resolve/embedded.h"
#include "translator/syntax/printer.h"

/* One thing that has a name, and may have a comment. */
struct entry {
	const char *name;
	const char *signature;
	struct span span, comment;
	const struct alias *alias; /* if it is one that a file declares */
};

typedef VECTOR(struct entry) entry_list;

static const char *join_points(struct compilation *cx, point_list points)
{
	const char *text = "";

	FOR_EACH(point, points)
		text = arena_printf(cx, "%s%s%s", text, point_index ? ", " : "",
				    point_text(cx, point));
	return text;
}

static const char *alias_signature(struct compilation *cx, const struct alias *alias)
{
	return arena_printf(cx, "%s %s %s", alias->text,
			    alias->probe->body ? "=" : "+=", join_points(cx, alias->probe->points));
}

static const char *with_type(struct compilation *cx, const char *name, enum type type)
{
	return type == TYPE_UNKNOWN ? name : arena_printf(cx, "%s:%s", name, type_name(type));
}

static struct entry function_entry(struct compilation *cx, const struct function_decl *function)
{
	const char *text =
		arena_printf(cx, "function %s(", with_type(cx, function->name, function->type));

	FOR_EACH(parameter, function->parameters)
		text = arena_printf(cx, "%s%s%s", text, parameter_index ? ", " : "",
				    with_type(cx, parameter.name, parameter.type));
	text = arena_printf(cx, "%s)%s", text, is_guru_function(function) ? " /* guru */" : "");
	return (struct entry){ .name = function->name,
			       .signature = text,
			       .span = function->span,
			       .comment = function->comment };
}

static struct entry macro_entry(struct compilation *cx, const struct macro *macro)
{
	const char *text = arena_printf(cx, "@define %s", macro->name);

	FOR_EACH(parameter, macro->parameters)
		text = arena_printf(cx, "%s%s%s", text, parameter_index ? ", " : "(", parameter);
	if (macro->parameters.count)
		text = arena_printf(cx, "%s)", text);
	return (struct entry){ .name = arena_printf(cx, "@%s", macro->name),
			       .signature = text,
			       .span = macro->span,
			       .comment = macro->comment };
}

static entry_list public_entries(struct compilation *cx, struct library *library)
{
	alias_list aliases = all_aliases(cx, library);
	entry_list entries = { 0 };

	FOR_EACH(declaration, library->declarations) {
		const struct global_decl *global = declaration->global;

		if (declaration->is_private)
			continue;
		if (global)
			PUSH(cx, entries,
			     ((struct entry){ .name = global->name,
					      .signature =
						      arena_printf(cx, "global %s", global->name),
					      .span = global->span,
					      .comment = global->comment }));
		else
			PUSH(cx, entries, function_entry(cx, declaration->function));
	}
	FOR_EACH(alias, aliases)
		PUSH(cx, entries,
		     ((struct entry){
			     .name = alias->text,
			     .signature = arena_printf(cx, "probe %s", alias_signature(cx, alias)),
			     .span = alias->probe->span,
			     .comment = alias->probe->comment,
			     .alias = alias->meaning ? NULL : alias }));
	FOR_EACH(macro, library->macros.in_order)
		PUSH(cx, entries, macro_entry(cx, macro));
	return entries;
}

/* An alias's variables are listed after the rest. */
static void print_comment(struct compilation *cx, const struct entry *entry)
{
	struct comment comment = read_comment(cx, entry->comment, entry->alias);
	bool has_text = false, follows_gap = true;

	FOR_EACH(line, comment.lines) {
		if (*line)
			printf("%s    %s\n", follows_gap ? "\n" : "", line);
		has_text |= *line != '\0';
		follows_gap = !*line;
	}
	if (!has_text)
		puts("\n    It has no comment.");
}

static void print_variables(struct compilation *cx, struct library *library,
			    const struct alias *alias)
{
	term_list variables = alias_variables(cx, library, alias);

	FOR_EACH(variable, variables)
		printf("%s    @%s:%s%s\n", variable_index ? "" : "\n", variable.name,
		       *variable.text ? " " : "", variable.text);
}

/* As SystemTap's man pages name them, as they are called, a macro without its @, or a pattern. */
static bool is_named(struct compilation *cx, const struct entry *entry, const char *name)
{
	const char *colons = strstr(name, "::");

	if (colons)
		name = colons + 2;
	return !fnmatch(name, entry->name + (entry->name[0] == '@' && name[0] != '@'), 0) ||
	       streq(name, entry->name) || streq(name, arena_printf(cx, "%s()", entry->name));
}

bool show_doc(struct compilation *cx, struct library *library, const char *name)
{
	entry_list entries = public_entries(cx, library);
	struct suggestions near = { .wanted = name };
	bool found = false;

	FOR_EACH(entry, entries) {
		suggestions_offer(&near, entry.name);
		if (!is_named(cx, &entry, name))
			continue;
		printf("%s%s\n    in %s:%zu\n", found ? "\n" : "", entry.signature,
		       entry.span.source->name, span_line(entry.span));
		print_comment(cx, &entry);
		if (entry.alias)
			print_variables(cx, library, entry.alias);
		found = true;
	}
	if (found)
		return true;
	report_error("no tapset has a public function, alias, global or macro called %s", name);
	report_hint("%s", suggestions_hint(cx, &near,
					   "--dump-functions and --dump-probe-aliases list the "
					   "names; docs/language.md covers what is built in"));
	return false;
}

/* A function with errors is listed too, with what is known of its types. */
void dump_functions(struct compilation *cx, struct library *library)
{
	struct program program = { 0 };
	struct held_messages ignored;
	string_list lines = { 0 };

	diag_hold(cx, &ignored);
	elaborate(cx, library, &program);
	diag_stop_holding(cx);
	FOR_EACH(routine, program.routines) {
		if (routine->declaration && !routine->declaration->is_private)
			PUSH(cx, lines,
			     arena_printf(cx, "%s%s", function_signature(cx, routine),
					  is_guru_function(routine->function) ? " /* guru */" :
										""));
	}
	print_sorted(stdout, lines);
}

void dump_aliases(struct compilation *cx, struct library *library)
{
	alias_list aliases = all_aliases(cx, library);
	string_list lines = { 0 };

	FOR_EACH(alias, aliases)
		PUSH(cx, lines, alias_signature(cx, alias));
	print_sorted(stdout, lines);
}

void dump_probe_types(struct compilation *cx)
{
	string_list forms = all_forms(cx), lines = { 0 };

	FOR_EACH(form, forms) {
		const char *line = "";

		for (const char *open; (open = strchr(form, '(')); form = open + 2)
			line = arena_printf(cx, "%s%.*s(%s", line, (int)(open - form), form,
					    open[1] == 'N' ? "number" : "string");
		PUSH(cx, lines, arena_printf(cx, "%s%s", line, form));
	}
	print_sorted(stdout, lines);
}
