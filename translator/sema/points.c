// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Follows a probe's points through aliases until providers resolve them. Each way down gives a
 * handler: the innermost alias's prologue, then the others', the body, and the epilogues in the
 * opposite order.
 */
#include <fnmatch.h>

#include "translator/options.h"
#include "translator/sema/passes.h"
#include "translator/syntax/printer.h"

/* One step of the way: the probe itself, or an alias. */
struct step {
	const struct probe_decl *probe;
	const struct probe_point *point; /* the one of its points that is being followed */
	const struct alias *alias; /* NULL for the probe itself */
	const struct step *outer;
};

struct expansion {
	struct elaboration *elaboration;
	struct compilation *cx;
	size_t point_number;
	struct dictionary handlers; /* of this probe, by the way that led to them */
};

static bool expand_points(struct expansion *expansion, struct step step,
			  const struct probe_point *use, size_t suffix_start);

static const char *component_path(struct compilation *cx, const struct probe_point *point,
				  size_t count)
{
	const char *path = "";

	for (size_t i = 0; i < count; i++)
		path = arena_printf(cx, "%s/%s", path, point->components.items[i].name);
	return path;
}

static bool arguments_equal(const struct expr *a, const struct expr *b)
{
	if (!a || !b)
		return a == b;
	return a->kind == b->kind &&
	       (a->kind == EXPR_NUMBER ? a->number == b->number : streq(a->text, b->text));
}

/* Whether the first @count components of @point name @alias. Only "**" can cross a dot. */
static bool names_alias(struct compilation *cx, const struct probe_point *point, size_t count,
			const char *path, const struct alias *alias)
{
	size_t length = alias->name->components.count;

	if (strstr(path, "**"))
		return !fnmatch(path, component_path(cx, alias->name, length), 0);
	for (size_t i = 0; i < count && count == length; i++) {
		const struct component *ours = &point->components.items[i];
		const struct component *theirs = &alias->name->components.items[i];

		if (fnmatch(ours->name, theirs->name, 0) != 0 ||
		    !arguments_equal(ours->argument, theirs->argument))
			return false;
	}
	return count == length;
}

static bool is_on_the_way(const struct step *step, const struct alias *alias)
{
	while (step && step->alias != alias)
		step = step->outer;
	return step;
}

static const struct step *outermost(const struct step *step)
{
	while (step->outer)
		step = step->outer;
	return step;
}

static void add_condition(struct compilation *cx, struct stmt *body, const struct expr *condition)
{
	struct stmt *check = stmt_create(cx, STMT_IF, condition->span);

	check->expr = expr_create(cx, EXPR_UNARY, condition->span);
	check->expr->op = OP_NOT;
	PUSH(cx, check->expr->operands, expr_clone(cx, condition));
	check->body = stmt_create(cx, STMT_NEXT, condition->span);
	PUSH(cx, body->children, check);
}

static void add_parts(struct compilation *cx, struct stmt *body, const struct step *step)
{
	if (step->probe->body)
		PUSH(cx, body->children, stmt_clone(cx, step->probe->body));
	if (step->outer)
		add_parts(cx, body, step->outer);
	if (step->probe->epilogue)
		PUSH(cx, body->children, stmt_clone(cx, step->probe->epilogue));
}

static struct routine *handler_for(struct expansion *expansion, const struct step *last,
				   enum handler_timing timing)
{
	struct compilation *cx = expansion->cx;
	const struct step *first = outermost(last);
	const char *way = arena_printf(cx, "%d", timing);
	struct routine *handler;

	for (const struct step *step = last; step; step = step->outer)
		way = arena_printf(cx, "%s %p %p", way, (const void *)step->probe,
				   (const void *)step->point->condition);
	handler = dictionary_get(&expansion->handlers, way);
	if (handler)
		return handler;
	handler = add_routine(expansion->elaboration, "handler", first->point->span);
	handler->timing = timing;
	handler->body = stmt_create(cx, STMT_BLOCK, first->probe->body->span);
	for (const struct step *step = last; step; step = step->outer) {
		if (step->point->condition)
			add_condition(cx, handler->body, step->point->condition);
	}
	add_parts(cx, handler->body, last);
	dictionary_put(cx, &expansion->handlers, way, handler);
	return handler;
}

static void add_probe(struct expansion *expansion, const struct step *last,
		      const struct resolution *resolution)
{
	struct probe probe = {
		.provider = resolution->provider,
		.handler = handler_for(expansion, last, resolution->provider->timing),
		.sites = resolution->sites,
		.point = expansion->point_number,
	};

	for (const struct step *step = last; step->alias; step = step->outer) {
		use_file(expansion->elaboration, step->alias->file);
		probe.alias = point_text(expansion->cx, step->alias->name);
	}
	PUSH(expansion->cx, expansion->elaboration->program->probes, probe);
}

static struct problem unknown_point(const struct expansion *expansion,
				    const struct probe_point *point)
{
	struct compilation *cx = expansion->cx;
	struct suggestions near = { .wanted = point_form(cx, point) };

	suggest_forms(&near);
	FOR_EACH(alias, expansion->elaboration->library->aliases)
		suggestions_offer(&near, point_form(cx, alias.name));
	return (struct problem){
		arena_printf(cx, "there is no probe point of the form %s", near.wanted),
		suggestions_hint(cx, &near, "man tapline lists the probe points"),
	};
}

static void report_unresolved(const struct expansion *expansion, const struct step *step,
			      const struct probe_point *point, struct problem problem)
{
	struct compilation *cx = expansion->cx;

	if (point->is_optional) {
		if (cx->options->run.verbosity)
			report_progress("leaving out %s: %s", point_text(cx, point),
					problem.message);
		return;
	}
	/* Missing debuginfo fails every point in the same words, and once is enough. */
	if (dictionary_get(&expansion->elaboration->point_problems, problem.message))
		return;
	dictionary_put(cx, &expansion->elaboration->point_problems, problem.message, cx);
	diag_error(cx, outermost(step)->point->span, "%s", problem.message);
	if (step->outer)
		diag_note(cx, step->point->span, "the alias leads to this point");
	diag_hint(cx, "%s", problem.hint);
}

/* Tries the first @count components as an alias's name, and the rest as a suffix for its points. */
static bool expand_aliases(struct expansion *expansion, const struct step *step,
			   const struct probe_point *point, size_t count, bool *resolved)
{
	const struct library *library = expansion->elaboration->library;
	const char *path = component_path(expansion->cx, point, count);
	struct probe_point use = *point;
	bool matched = false;

	/* A wildcard takes those aliases that resolve. */
	use.is_optional |= strchr(path, '*') != NULL;
	for (size_t i = 0; i < library->aliases.count; i++) {
		const struct alias *alias = &library->aliases.items[i];

		if (!names_alias(expansion->cx, point, count, path, alias) ||
		    is_on_the_way(step, alias))
			continue;
		matched = true;
		*resolved |= expand_points(
			expansion, (struct step){ alias->probe, NULL, alias, step }, &use, count);
	}
	return matched;
}

static bool expand_point(struct expansion *expansion, const struct step *step,
			 const struct probe_point *point)
{
	struct compilation *cx = expansion->cx;
	struct resolution resolution = { cx, &expansion->elaboration->program->providers, point };
	unsigned int earlier_errors = cx->error_count;
	size_t count = point->components.count;
	bool resolved = false, matched = expand_aliases(expansion, step, point, count, &resolved);

	if (!matched && resolve_point(&resolution)) {
		if (resolution.sites.count)
			add_probe(expansion, step, &resolution);
		else
			report_unresolved(expansion, step, point, resolution.problem);
		return resolution.sites.count;
	}
	while (!matched && --count)
		matched = expand_aliases(expansion, step, point, count, &resolved);
	if (!matched)
		report_unresolved(expansion, step, point, unknown_point(expansion, point));
	else if (!resolved && cx->error_count == earlier_errors)
		report_unresolved(
			expansion, step, point,
			(struct problem){ arena_printf(cx, "nothing that %s stands for is there",
						       point_text(cx, point)),
					  "-v says why; add ? to make the point optional" });
	return resolved;
}

/* @use is the point that named the alias of @step, or NULL. */
static bool expand_points(struct expansion *expansion, struct step step,
			  const struct probe_point *use, size_t suffix_start)
{
	struct compilation *cx = expansion->cx;
	struct program *program = expansion->elaboration->program;
	bool any = false;

	FOR_EACH(written, step.probe->points) {
		struct probe_point *point = NEW(cx, struct probe_point);
		bool resolved;

		*point = (struct probe_point){ .span = written->span,
					       .is_optional = written->is_optional ||
							      (use && use->is_optional),
					       .is_sufficient = written->is_sufficient };
		FOR_EACH(component, written->components)
			PUSH(cx, point->components, component);
		for (size_t i = suffix_start; use && i < use->components.count; i++)
			PUSH(cx, point->components, use->components.items[i]);
		if (!use) {
			expansion->point_number = program->point_is_optional.count;
			PUSH(cx, program->point_is_optional, written->is_optional);
		}
		step.point = written;
		resolved = expand_point(expansion, &step, point);
		any |= resolved;
		if (resolved && written->is_sufficient)
			break;
	}
	return any;
}

void expand_probe(struct elaboration *elaboration, const struct probe_decl *probe)
{
	struct expansion expansion = { elaboration, elaboration->cx };

	expand_points(&expansion, (struct step){ .probe = probe }, NULL, 0);
}
