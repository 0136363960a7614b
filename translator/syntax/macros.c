// SPDX-License-Identifier: GPL-2.0-or-later
/* @define, and the use of macros. Arguments are expanded where they are written. */
#include "translator/base/bounds.h"
#include "translator/base/diagnostic.h"
#include "translator/syntax/parser.h"
#include "translator/syntax/token.h"

#define DEEPEST_EXPANSION 200

/* One use of a macro. */
struct use {
	const struct macro *macro;
	const struct macro_use *site;
	VECTOR(token_list) arguments;
	const struct use *outer;
	unsigned int depth;
};

struct expander {
	struct compilation *cx;
	struct macro_scope *scope;
	size_t tokens, bytes; /* that uses of macros have gone through */
};

static bool expand(struct expander *expander, struct token_range in, const struct use *use,
		   token_list *out);

static const struct token *accept(struct token_range *in, int kind)
{
	return in->next < in->end && in->next->kind == kind ? in->next++ : NULL;
}

static bool read_parameters(struct compilation *cx, struct token_range *in, struct macro *macro)
{
	if (!accept(in, '(') || accept(in, ')'))
		return true;
	do {
		const struct token *name = accept(in, TOKEN_NAME);

		if (!name)
			return false;
		PUSH(cx, macro->parameters, name->text);
	} while (accept(in, ','));
	return accept(in, ')');
}

static bool read_body(struct token_range *in, struct macro *macro)
{
	int depth = 1;

	if (!accept(in, TOKEN_PP_OPEN))
		return false;
	for (macro->body.next = in->next; depth && in->next < in->end; in->next++)
		depth += (in->next->kind == TOKEN_PP_OPEN) - (in->next->kind == TOKEN_PP_CLOSE);
	macro->body.end = in->next - 1;
	return !depth;
}

void add_macro(struct compilation *cx, struct macro_scope *scope, struct macro *macro)
{
	if (dictionary_get(&scope->macros, macro->name))
		return;
	dictionary_put(cx, &scope->macros, macro->name, macro);
	PUSH(cx, scope->in_order, macro);
	string_set_add(cx, &cx->macro_names, arena_printf(cx, "@%s", macro->name));
}

static bool hides_operator(struct compilation *cx, const struct macro_scope *scope,
			   const char *name)
{
	while (scope->outer)
		scope = scope->outer;
	return scope->is_operator && scope->is_operator(arena_printf(cx, "@%s", name));
}

static bool define(struct expander *expander, struct token_range *in, const struct token *keyword)
{
	struct compilation *cx = expander->cx;
	const struct token *name = accept(in, TOKEN_NAME);
	struct macro *macro = NEW(cx, struct macro);
	const struct macro *earlier;

	if (!name || !read_parameters(cx, in, macro) || !read_body(in, macro)) {
		diag_error(cx, keyword->span, "this macro's definition is incomplete");
		diag_hint(cx, "write: @define name(a, b) %%( @a + @b %%)");
		return false;
	}
	if (!is_within(cx, BOUND_PARAMETERS, macro->parameters.count, name->span))
		return false;
	macro->name = name->text;
	macro->span = name->span;
	macro->comment = keyword->comment;
	earlier = dictionary_get(&expander->scope->macros, name->text);
	if (keyword->span.macro) {
		diag_error(cx, keyword->span, "a macro cannot define another");
		diag_hint(cx, "move this @define out of it");
	} else if (streq(name->text, "define")) {
		diag_error(cx, name->span, "a macro cannot be called @define");
		diag_hint(cx, "rename it");
	} else if (earlier) {
		diag_error(cx, name->span, "macro @%s is defined twice", name->text);
		diag_note(cx, earlier->span, "it was first defined here");
		diag_hint(cx, "rename one; to choose between bodies, put the %%( condition inside");
	} else {
		if (hides_operator(cx, expander->scope, name->text)) {
			diag_warning(cx, name->span, "macro redefines built-in operator '@%s'",
				     name->text);
			diag_hint(cx, "rename it, or the operator cannot be used");
		}
		add_macro(cx, expander->scope, macro);
	}
	return true;
}

/* Up to the next ',' or ')' that is outside all brackets. */
static struct token_range read_argument(struct token_range *in)
{
	struct token_range argument = { .next = in->next };

	for (int depth = 0; in->next < in->end; in->next++) {
		int kind = in->next->kind;

		if (!depth && (kind == ',' || kind == ')'))
			break;
		depth += kind == '(' || kind == '[' || kind == '{';
		depth -= kind == ')' || kind == ']' || kind == '}';
	}
	argument.end = in->next;
	return argument;
}

static bool read_arguments(struct expander *expander, struct token_range *in,
			   const struct token *name, struct use *use)
{
	size_t wanted = use->macro->parameters.count;
	struct use surroundings = use->outer ? *use->outer : (struct use){ 0 };

	surroundings.depth = use->depth;
	if (!wanted) {
		if (in->end - in->next >= 2 && in->next[0].kind == '(' && in->next[1].kind == ')')
			in->next += 2;
		return true;
	}
	for (int opener = '('; use->arguments.count < wanted && accept(in, opener); opener = ',') {
		token_list argument = { 0 };
		bool ok = expand(expander, read_argument(in), &surroundings, &argument);

		PUSH(expander->cx, use->arguments, argument);
		if (!ok)
			return false;
	}
	if (use->arguments.count == wanted && accept(in, ')'))
		return true;
	diag_error(expander->cx, name->span, "macro %s takes %zu argument%s", name->text, wanted,
		   wanted == 1 ? "" : "s");
	diag_note(expander->cx, use->macro->span, "it is defined here");
	diag_hint(expander->cx, "give them in parentheses, separated by commas");
	return false;
}

static bool expand_use(struct expander *expander, struct token_range *in, const struct token *name,
		       const struct macro *macro, const struct use *outer, token_list *out)
{
	struct macro_use *site = NEW(expander->cx, struct macro_use);
	struct use use = {
		.macro = macro, .site = site, .outer = outer, .depth = outer ? outer->depth + 1 : 1
	};
	bool ok;

	*site = (struct macro_use){ name->text, name->span };
	if (use.depth > DEEPEST_EXPANSION) {
		diag_error(expander->cx, name->span, "macros nest more than %d deep at %s",
			   DEEPEST_EXPANSION, name->text);
		diag_hint(expander->cx, "a macro cannot use itself; write a function");
		return false;
	}
	ok = read_arguments(expander, in, name, &use) && expand(expander, macro->body, &use, out);
	FOR_EACH(argument, use.arguments)
		free(argument.items);
	return ok;
}

static const token_list *find_argument(const struct use *use, const char *name)
{
	for (size_t i = 0; use && i < use->arguments.count; i++) {
		if (streq(use->macro->parameters.items[i], name))
			return &use->arguments.items[i];
	}
	return NULL;
}

static const struct macro *find_macro(const struct macro_scope *scope, const char *name)
{
	const struct macro *macro = NULL;

	for (; scope && !macro; scope = scope->outer)
		macro = dictionary_get(&scope->macros, name);
	return macro;
}

static bool count_token(struct expander *expander, const struct token *token, struct span at)
{
	expander->bytes += strlen(token->text);
	return is_within(expander->cx, BOUND_MACRO_TOKENS, ++expander->tokens, at) &&
	       is_within(expander->cx, BOUND_TEXT, expander->bytes, at);
}

static bool expand_name(struct expander *expander, struct token_range *in, const struct token *name,
			const struct use *use, token_list *out)
{
	const token_list *argument = find_argument(use, name->text + 1);
	const struct macro *macro = find_macro(expander->scope, name->text + 1);

	if (argument) {
		FOR_EACH(token, *argument) {
			if (!count_token(expander, &token, name->span))
				return false;
			add_token(out, token);
		}
		return true;
	}
	if (macro)
		return expand_use(expander, in, name, macro, use, out);
	if (streq(name->text, "@define"))
		return define(expander, in, name);
	add_token(out, *name);
	return true;
}

static bool expand(struct expander *expander, struct token_range in, const struct use *use,
		   token_list *out)
{
	while (in.next < in.end) {
		struct token token = *in.next++;
		size_t first = out->count;

		if (use && !count_token(expander, &token, token.span))
			return false;
		token.span.macro = use ? use->site : NULL;
		if (token.kind != TOKEN_AT_NAME)
			add_token(out, token);
		else if (!expand_name(expander, &in, &token, use, out))
			return false;
		if (first < out->count) {
			out->items[first].follows_space = token.follows_space;
			out->items[first].starts_line = token.starts_line;
		}
	}
	return true;
}

token_list expand_macros(struct compilation *cx, token_list tokens, struct macro_scope *scope)
{
	struct expander expander = { .cx = cx, .scope = scope };
	token_list out = { 0 };

	if (tokens.count)
		expand(&expander, (struct token_range){ tokens.items, tokens.items + tokens.count },
		       NULL, &out);
	return out;
}
