// SPDX-License-Identifier: GPL-2.0-or-later
/* See catalog.h. */
#include "translator/catalog.h"

#include <fnmatch.h>

#include "translator/providers/forms.h"
#include "translator/sema/aliases.h"
#include "translator/sema/embedded.h"
#include "translator/sema/listing.h"
#include "translator/syntax/printer.h"

#define BLANKS " \t"

/* One thing that has a name, and may have a comment. */
struct entry {
	const char *name;
	const char *signature;
	struct span span, comment;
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
	return (struct entry){ function->name, text, function->span, function->comment };
}

static struct entry macro_entry(struct compilation *cx, const struct macro *macro)
{
	const char *text = arena_printf(cx, "@define %s", macro->name);

	FOR_EACH(parameter, macro->parameters)
		text = arena_printf(cx, "%s%s%s", text, parameter_index ? ", " : "(", parameter);
	if (macro->parameters.count)
		text = arena_printf(cx, "%s)", text);
	return (struct entry){ arena_printf(cx, "@%s", macro->name), text, macro->span,
			       macro->comment };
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
			     ((struct entry){ global->name,
					      arena_printf(cx, "global %s", global->name),
					      global->span, global->comment }));
		else
			PUSH(cx, entries, function_entry(cx, declaration->function));
	}
	FOR_EACH(alias, aliases)
		PUSH(cx, entries,
		     ((struct entry){ alias->text,
				      arena_printf(cx, "probe %s", alias_signature(cx, alias)),
				      alias->probe->span, alias->probe->comment }));
	FOR_EACH(macro, library->macros.in_order)
		PUSH(cx, entries, macro_entry(cx, macro));
	return entries;
}

/* Leaves what the author indented after the marks. */
static char *strip_comment_marks(char *line)
{
	size_t length;

	line += strspn(line, BLANKS);
	length = strlen(line);
	while (length && strchr(BLANKS, line[length - 1]))
		line[--length] = '\0';
	if (ends_with(line, "*/"))
		length -= 2;
	while (length && strchr(BLANKS, line[length - 1]))
		length--;
	line[length] = '\0';
	line += strspn(line, *line == '/' ? "/*" : *line == '*' ? "*" : "#");
	return line + (*line == ' ');
}

static void print_comment(struct compilation *cx, struct span comment)
{
	char *rest = comment.source ? arena_copy(cx, comment.source->text + comment.start,
						 comment.end - comment.start) :
				      NULL;
	bool has_text = false, follows_gap = true;

	while (rest) {
		bool is_crlf = starts_with(rest + strcspn(rest, "\r\n"), "\r\n");
		const char *line = strip_comment_marks(strsep(&rest, "\r\n"));

		if (is_crlf)
			rest++;
		if (*line)
			printf("%s    %s\n", follows_gap ? "\n" : "", line);
		has_text |= *line != '\0';
		follows_gap = !*line;
	}
	if (!has_text)
		puts("\n    It has no comment.");
}

/* As SystemTap's manual pages name them, as they are called, a macro without its @, or a pattern.
 */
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
		print_comment(cx, entry.comment);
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
