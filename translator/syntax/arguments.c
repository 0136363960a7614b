// SPDX-License-Identifier: GPL-2.0-or-later
/* Puts the script's arguments in place of $1, @1, $# and @#. */
#include "translator/base/bounds.h"
#include "translator/base/options.h"
#include "translator/syntax/literal.h"
#include "translator/syntax/parser.h"

/* NULL if there are too few. */
static const char *argument_text(struct compilation *cx, const struct token *reference)
{
	const struct options *options = cx->options;
	unsigned long long number = strtoull(reference->text + 1, NULL, 10);

	if (reference->text[1] == '#')
		return arena_printf(cx, "%zu", options->argument_count);
	if (number < 1 || number > options->argument_count)
		return NULL;
	reference->span.source->uses_argument[number - 1] = true;
	return options->arguments[number - 1];
}

static void mark_missing(struct compilation *cx, struct token *token)
{
	size_t count = cx->options->argument_count;

	invalidate_token(token,
			 arena_printf(cx, "the script needs argument %s, but was given %zu",
				      token->text + 1, count),
			 "put the arguments after the script; its first lines may describe them");
}

/* The new tokens stand where the reference did, and references among them are not replaced. */
static void paste_tokens(struct compilation *cx, token_list *out, const struct token *reference,
			 const char *text)
{
	token_list pasted = tokenize(cx, source_create(cx, reference->text, text, strlen(text)));

	FOR_EACH(token, pasted) {
		token.span = reference->span;
		token.starts_line = !token_index && reference->starts_line;
		if (token_index == 0)
			token.follows_space = reference->follows_space;
		/* A tapset needs no -g for its own C, but cannot lend that to the command line. */
		if (reference->span.source->is_library && !cx->options->guru &&
		    (token.kind == TOKEN_EMBEDDED || token.kind == TOKEN_AT_NAME))
			invalidate_token(&token,
					 "a tapset cannot take C or an @operator from there",
					 "add -g");
		if (token.kind == TOKEN_INVALID)
			token.text = arena_printf(cx, "in the argument '%s': %s", text, token.text);
		add_token(out, token);
	}
	free(pasted.items);
}

token_list substitute_arguments(struct compilation *cx, token_list tokens)
{
	token_list out = { 0 };
	size_t bytes = 0;

	FOR_EACH(token, tokens) {
		const char *text = token.kind == TOKEN_ARGUMENT ? argument_text(cx, &token) : NULL;

		bytes += text ? strlen(text) : 0;
		if (!is_within(cx, BOUND_TOKENS, MAX(out.count, token_index) + 1, token.span) ||
		    !is_within(cx, BOUND_TEXT, bytes, token.span)) {
			out.count = 0;
			break;
		}
		if (text && token.text[0] == '$') {
			paste_tokens(cx, &out, &token, text);
			continue;
		}
		if (text) {
			token.kind = TOKEN_STRING;
			token.text = text;
		} else if (token.kind == TOKEN_ARGUMENT) {
			mark_missing(cx, &token);
		}
		add_token(&out, token);
	}
	free(tokens.items);
	return out;
}
