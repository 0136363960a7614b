// SPDX-License-Identifier: GPL-2.0-or-later
/* See specialize.h. */
#include "translator/sema/resolve/specialize.h"

#include "translator/base/options.h"
#include "translator/sema/program/target.h"
#include "translator/sema/resolve/builtins.h"
#include "translator/sema/resolve/exactness.h"

/* Its name is copied and hashed. */
#define STEPS_PER_CALL 30

/* What some code takes from its scope. */
struct mentions {
	struct string_set variables; /* with their dollars */
	bool needs_scope;
	bool has_global; /* through @var */
	bool reads_registers, asks_exactness;
};

struct mention_search {
	struct elaboration *elaboration;
	struct mentions *mentions;
	struct string_set functions; /* that are called; a queue */
	bool is_in_function;
};

static void note_variable(struct mention_search *search, const char *name)
{
	search->mentions->needs_scope = true;
	search->mentions->reads_registers |= streq(name, "$$return");
	/* A list of variables is a recipe of the site's, and no part of the handler. */
	if (!is_variable_list(name))
		string_set_add(search->elaboration->cx, &search->mentions->variables, name);
}

static void note_call(struct mention_search *search, const char *name)
{
	static const char *const readers[] = { "__argument", "__named_register", "__read_register",
					       "__result" };

	string_set_add(search->elaboration->cx, &search->functions, name);
	search->mentions->asks_exactness |= streq(name, "__site_is_exact");
	for (size_t i = 0; i < ARRAY_SIZE(readers); i++)
		search->mentions->reads_registers |= streq(name, readers[i]);
}

static void note_mention(struct expr *expr, void *data)
{
	struct mention_search *search = data;
	struct compilation *cx = search->elaboration->cx;

	spend_steps(cx, expr->kind == EXPR_CALL ? STEPS_PER_CALL : 1, expr->span);
	if (expr->kind == EXPR_CALL)
		note_call(search, expr->text);
	if (expr->kind == EXPR_TARGET)
		note_variable(search, without_dollars(cx, expr->text));
	if (expr->kind != EXPR_OPERATOR ||
	    (!is_target_operator(expr->text) && !streq(expr->text, "@entry")))
		return;
	search->mentions->has_global |= streq(expr->text, "@var");
	/* In a function, these mean the kernel unless they say otherwise. */
	if (!search->is_in_function)
		search->mentions->needs_scope = true;
	if (!search->is_in_function && streq(expr->text, "@var") && expr->operands.count &&
	    operand(expr, 0)->kind == EXPR_STRING)
		note_variable(search, arena_printf(cx, "$%s", operand(expr, 0)->text));
}

static void search_functions(struct mention_search *search)
{
	search->is_in_function = true;
	FOR_EACH(name, search->functions.strings) {
		for (const struct declaration *overload = library_functions(
			     search->elaboration->cx, search->elaboration->library, name);
		     overload && !search->elaboration->cx->has_given_up;
		     overload = overload->namesake)
			visit_exprs(overload->function->body, note_mention, search);
	}
}

bool function_needs_scope(struct elaboration *elaboration, const char *name)
{
	struct mentions *mentions = dictionary_get(&elaboration->mentions, name);
	struct mention_search search = { elaboration };

	if (!mentions) {
		mentions = search.mentions = NEW(elaboration->cx, struct mentions);
		string_set_add(elaboration->cx, &search.functions, name);
		search_functions(&search);
		dictionary_put(elaboration->cx, &elaboration->mentions, name, mentions);
	}
	return mentions->needs_scope;
}

static struct mentions mentions_on_the_way(struct elaboration *elaboration, const struct step *last)
{
	struct mentions mentions = { 0 };
	struct mention_search search = { elaboration, &mentions };

	for (const struct step *step = last; step; step = step->outer) {
		visit_exprs(step->probe->body, note_mention, &search);
		visit_exprs(step->probe->epilogue, note_mention, &search);
	}
	search_functions(&search);
	return mentions;
}

void describe_needs(struct elaboration *elaboration, const struct step *last,
		    struct resolution *resolution)
{
	struct mentions mentions = mentions_on_the_way(elaboration, last);

	resolution->needs_scopes = elaboration->cx->options->list_variables || mentions.needs_scope;
	resolution->needs_registers = mentions.reads_registers;
	resolution->needs_exactness = mentions.asks_exactness;
	resolution->wants_inlined_returns =
		wants_inlined_returns(elaboration, last, resolution->point);
}

static void print_variable(struct compilation *cx, FILE *out, struct scope *scope, const char *name)
{
	const struct scope_variable *variable = scope_find(cx, scope, name);

	fputc('\n', out);
	if (variable && variable->type) {
		fputs(ctype_key(cx, variable->type), out);
		location_print(out, &variable->location);
		/* Each site has an array's bounds in its own places. */
		if (ctype_is_irregular(cx, variable->type))
			fprintf(out, " %p", (void *)scope);
	} else if (variable) {
		fprintf(out, "%p", (const void *)variable->accessors);
	}
}

static const char *scope_key(struct compilation *cx, struct scope *scope,
			     const struct mentions *mentions)
{
	size_t size;
	AUTO_FREE char *key = NULL;
	FILE *out;

	if (!scope)
		return "";
	out = open_text(&key, &size);
	fprintf(out, "%p %d", (void *)scope->image, scope->at_entry != NULL);
	/* A program's globals are found by their distance from the site. */
	if (mentions->has_global && scope->image && !scope->image->is_kernel)
		fprintf(out, " %p", (void *)scope);
	FOR_EACH(name, mentions->variables.strings) {
		print_variable(cx, out, scope, name);
		print_variable(cx, out, scope->at_entry, name);
	}
	fclose(out);
	return arena_copy(cx, key, size);
}

site_group_list group_sites(struct elaboration *elaboration, const struct step *last,
			    site_list sites)
{
	struct compilation *cx = elaboration->cx;
	struct mentions mentions = mentions_on_the_way(elaboration, last);
	site_group_list groups = { 0 };
	struct string_set keys = { 0 };

	if (mentions.needs_scope)
		sites = sites_with_variables(cx, sites, mentions.variables.strings);
	if (!mentions.asks_exactness)
		warn_of_doubts(elaboration, last, sites);
	if (!mentions.needs_scope) {
		PUSH(cx, groups, ((struct site_group){ "", NULL, sites }));
		return groups;
	}
	FOR_EACH(site, sites) {
		const char *key = scope_key(cx, site.scope, &mentions);
		size_t number = string_set_add(cx, &keys, key);

		if (number >= groups.count)
			PUSH(cx, groups, ((struct site_group){ key, site.scope }));
		PUSH(cx, groups.items[number].sites, site);
	}
	return groups;
}
