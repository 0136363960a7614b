// SPDX-License-Identifier: GPL-2.0-or-later
/* Works out which variables an alias sets. */
#include "translator/catalog/variables.h"

#include "translator/providers/forms.h"

struct gathering {
	struct compilation *cx;
	struct library *library;
	const struct source *source; /* of the alias that is being looked at */
	VECTOR(const struct alias *) aliases; /* the first, and then those under it */
	struct string_set names;
};

static bool is_global(const struct gathering *gathering, const char *name)
{
	for (const struct declaration *global =
		     library_globals(gathering->cx, gathering->library, name);
	     global; global = global->namesake) {
		if (!global->is_private || source_of(global) == gathering->source)
			return true;
	}
	return false;
}

static void note_assignment(struct expr *expr, void *data)
{
	struct gathering *gathering = data;
	const struct expr *target = expr->kind == EXPR_ASSIGN ? operand(expr, 0) : NULL;

	if (target && target->kind == EXPR_VARIABLE && target->text[0] != '_' &&
	    !is_global(gathering, target->text))
		string_set_add(gathering->cx, &gathering->names, target->text);
}

static void add_alias(struct gathering *gathering, const struct alias *alias)
{
	FOR_EACH(known, gathering->aliases) {
		if (known == alias)
			return;
	}
	PUSH(gathering->cx, gathering->aliases, alias);
}

/* The longest start of @point that names an alias is meant, and the rest is a suffix. */
static void add_aliases_named(struct gathering *gathering, struct probe_point point)
{
	for (bool is_found = false; point.components.count && !is_found; point.components.count--) {
		FOR_EACH(alias, gathering->library->aliases) {
			if (point_matches(&point, alias->name)) {
				add_alias(gathering, alias);
				is_found = true;
			}
		}
	}
}

static void add_terms(struct compilation *cx, struct dictionary *texts, struct span span)
{
	term_list terms = read_comment(cx, span, true).terms;

	FOR_EACH(term, terms) {
		if (!dictionary_get(texts, term.name))
			dictionary_put(cx, texts, term.name, (void *)term.text);
	}
}

term_list alias_variables(struct compilation *cx, struct library *library,
			  const struct alias *alias)
{
	struct gathering gathering = { .cx = cx, .library = library };
	struct dictionary texts = { 0 };
	term_list variables = { 0 };

	add_alias(&gathering, alias);
	FOR_EACH(next, gathering.aliases) {
		gathering.source = next->file->tree->source;
		visit_exprs(next->probe->body, note_assignment, &gathering);
		add_terms(cx, &texts, next->probe->comment);
		FOR_EACH(point, next->probe->points)
			add_aliases_named(&gathering, *point);
	}
	FOR_EACH(next, gathering.aliases)
		add_terms(cx, &texts, opening_comment(next->file->tree->source));
	SORT(gathering.names.strings, compare_strings);
	FOR_EACH(name, gathering.names.strings) {
		const char *text = dictionary_get(&texts, name);

		PUSH(cx, variables, ((struct term){ name, text ? text : "" }));
	}
	return variables;
}
