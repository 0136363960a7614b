// SPDX-License-Identifier: GPL-2.0-or-later
/* Which function or global a name means. Each joins the program when it is first meant. */
#include "translator/sema/builtins.h"
#include "translator/sema/passes.h"

static bool is_in_library(const struct declaration *declaration)
{
	return declaration->file->tree->source->is_library;
}

static bool is_visible(const struct declaration *declaration, struct span from)
{
	return !declaration->is_private || declaration->file->tree->source == from.source;
}

/* The script may hide a tapset's name, and one tapset another's. */
static bool clash(const struct declaration *a, const struct declaration *b)
{
	if (a->file != b->file && (is_in_library(b) || a->is_private || b->is_private))
		return false;
	return a->global || a->function->parameters.count == b->function->parameters.count;
}

static struct span span_of(const struct declaration *declaration)
{
	return declaration->global ? declaration->global->span : declaration->function->span;
}

static void check_size(struct compilation *cx, const struct expr *size)
{
	if (!size || (size->number > 0 && size->number <= INT32_MAX))
		return;
	diag_error(cx, size->span, "an array cannot have this size");
	diag_hint(cx, "give a size from 1 to %d, or none to let it grow", INT32_MAX);
}

void check_declarations(struct elaboration *elaboration)
{
	struct compilation *cx = elaboration->cx;

	FOR_EACH(first, elaboration->library->declarations) {
		if (first->global)
			check_size(cx, first->global->size);
		for (const struct declaration *other = first->namesake; other;
		     other = other->namesake) {
			if (!clash(first, other))
				continue;
			diag_error(cx, span_of(other), "%s is declared twice",
				   first->global ? first->global->name : first->function->name);
			diag_note(cx, span_of(first), "it was first declared here");
			diag_hint(cx, "remove or rename one of them");
		}
	}
}

/* Of those that @from can see, its own file's comes first. */
static struct declaration *choose(struct declaration *namesakes, struct span from,
				  const struct expr *call)
{
	struct declaration *chosen = NULL;

	for (struct declaration *next = namesakes; next; next = next->namesake) {
		if (!is_visible(next, from) ||
		    (call && next->function->parameters.count != call->operands.count))
			continue;
		if (next->file->tree->source == from.source)
			return next;
		/* Tapsets go on meaning each other, whatever names the script takes. */
		if (!chosen ||
		    (from.source->is_library && is_in_library(next) && !is_in_library(chosen)))
			chosen = next;
	}
	return chosen;
}

struct variable *find_global(struct elaboration *elaboration, const struct routine *user,
			     const struct expr *name)
{
	struct declaration *declaration = choose(
		dictionary_get(&elaboration->library->globals, name->text), name->span, NULL);
	struct variable *global;

	/* The locals of a tapset's functions are none of the script's business. */
	if (!declaration ||
	    (user->function && user->span.source->is_library && !is_in_library(declaration)))
		return NULL;
	if (declaration->elaborated)
		return declaration->elaborated;
	global = NEW(elaboration->cx, struct variable);
	*global = (struct variable){
		.name = name->text,
		.span = declaration->global->span,
		.number = elaboration->program->globals.count,
		.global = declaration->global,
		.has_shape = declaration->global->initial != NULL,
		.shaped_at = declaration->global->span,
	};
	PUSH(elaboration->cx, elaboration->program->globals, global);
	use_file(elaboration, declaration->file);
	declaration->elaborated = global;
	return global;
}

static void report_no_function(struct elaboration *elaboration, const struct expr *call,
			       const struct declaration *namesake)
{
	struct compilation *cx = elaboration->cx;
	struct suggestions near = { .wanted = call->text };

	if (namesake && is_visible(namesake, call->span)) {
		size_t count = namesake->function->parameters.count;

		diag_error(cx, call->span, "%s takes %zu argument%s, not %zu", call->text, count,
			   count == 1 ? "" : "s", call->operands.count);
		diag_note(cx, namesake->function->span, "it is declared here");
		diag_hint(cx, "give one argument for each parameter");
	} else if (namesake) {
		diag_error(cx, call->span, "%s is private to another file", call->text);
		diag_note(cx, namesake->function->span, "it is declared here");
		diag_hint(cx, "call one of that file's public functions");
	} else {
		FOR_EACH(declaration, elaboration->library->declarations) {
			if (declaration->function && is_visible(declaration, call->span))
				suggestions_offer(&near, declaration->function->name);
		}
		suggest_prints(&near);
		diag_error(cx, call->span, "there is no function %s", call->text);
		diag_hint(cx, "%s",
			  suggestions_hint(cx, &near,
					   "define it, or name its tapset's folder with -I"));
	}
}

struct routine *find_function(struct elaboration *elaboration, const struct expr *call)
{
	struct declaration *namesakes =
		dictionary_get(&elaboration->library->functions, call->text);
	struct declaration *declaration = choose(namesakes, call->span, call);
	const struct function_decl *function;
	struct routine *routine;

	if (!declaration) {
		report_no_function(elaboration, call, namesakes);
		return NULL;
	}
	if (declaration->elaborated)
		return declaration->elaborated;
	function = declaration->function;
	routine = add_routine(elaboration, function->name, function->span);
	routine->function = function;
	routine->body = stmt_clone(elaboration->cx, function->body);
	routine->parameter_count = function->parameters.count;
	if (function->embedded)
		report_unsupported(elaboration->cx, function->embedded->span, "embedded C");
	use_file(elaboration, declaration->file);
	declaration->elaborated = routine;
	return routine;
}
