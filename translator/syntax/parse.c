// SPDX-License-Identifier: GPL-2.0-or-later
/* Feeds tokens to the grammar in parser.y, and words its complaints. */
#include "translator/syntax/parse.h"

#include <ctype.h>

#include "translator/base/bounds.h"
#include "translator/base/diagnostic.h"
#include "translator/base/options.h"
#include "translator/syntax/actions.h"
#include "translator/syntax/parser.h"

#define MOST_SYNTAX_ERRORS 20
/* Reported or not. Each can cost a pass over the tokens. */
#define MOST_RECOVERIES 50

static bool is_word_part(const struct token *token)
{
	return token->kind == '*' ||
	       (token->kind != TOKEN_STRING && token->kind != TOKEN_INVALID &&
		(isalnum((unsigned char)token->text[0]) || token->text[0] == '_'));
}

/* A '?' at the end of a name makes the point optional, and anywhere else it is a wildcard. */
static bool is_wildcard_mark(const struct token *mark, const struct token *end)
{
	while (mark < end && mark->kind == '?')
		mark++;
	return mark < end && !mark->follows_space && mark->kind != TOKEN_IF &&
	       (is_word_part(mark) || mark->kind == '.' || mark->kind == '[' || mark->kind == '(');
}

/* The text of these others is a value or a message, and not what the script has. */
static bool is_as_written(const struct token *token)
{
	return token->kind != TOKEN_STRING && token->kind != TOKEN_EMBEDDED &&
	       token->kind != TOKEN_INVALID;
}

static bool continues_word(const struct parser *parser, const struct token *token)
{
	return is_word_part(token) || token->kind == '[' ||
	       (token->kind == '?' &&
		is_wildcard_mark(token, parser->tokens.items + parser->tokens.count));
}

/* In a probe point, keywords are names, and a name runs on through wildcards until a space. */
static const struct token *read_word(struct parser *parser, const struct token *first)
{
	struct token *word = NEW(parser->cx, struct token);
	bool in_brackets = first->kind == '[';
	FILE *text = arena_begin_text(parser->cx);

	fputs(first->text, text);
	*word = *first;
	word->kind = TOKEN_WORD;
	for (; parser->next < parser->tokens.count; parser->next++) {
		const struct token *part = &parser->tokens.items[parser->next];

		if (part->follows_space ||
		    !((in_brackets && is_as_written(part)) || continues_word(parser, part)) ||
		    !parser_allows(parser, BOUND_POINT_NAME, (size_t)ftell(text), first->span))
			break;
		in_brackets = part->kind == '[' || (in_brackets && part->kind != ']');
		fputs(part->text, text);
		word->span = span_join(word->span, part->span);
	}
	word->text = arena_end_text(parser->cx);
	parser_allows(parser, BOUND_POINT_NAME, strlen(word->text), first->span);
	return word;
}

static bool string_is_next(const struct parser *parser)
{
	return parser->next < parser->tokens.count &&
	       parser->tokens.items[parser->next].kind == TOKEN_STRING;
}

static const struct token *join_strings(struct parser *parser, const struct token *first)
{
	struct token *whole = NEW(parser->cx, struct token);
	FILE *text = arena_begin_text(parser->cx);

	*whole = *first;
	for (fputs(first->text, text); string_is_next(parser); parser->next++) {
		fputs(parser->tokens.items[parser->next].text, text);
		whole->span = span_join(whole->span, parser->tokens.items[parser->next].span);
	}
	whole->text = arena_end_text(parser->cx);
	return whole;
}

static const struct token *in_probe_header(struct parser *parser, const struct token *token)
{
	int kind = token->kind;
	bool expects_word = parser->expects_word;

	parser->parentheses += (kind == '(') - (kind == ')');
	if (parser->parentheses > 0)
		return token;
	parser->expects_word = kind == '.' || kind == ',' || kind == '=' ||
			       kind == TOKEN_ADD_ASSIGN || kind == '{';
	if (kind == '{' && !expects_word)
		parser->in_probe_header = false;
	return expects_word && continues_word(parser, token) ? read_word(parser, token) : token;
}

const struct token *parser_next_token(struct parser *parser)
{
	const struct token *token;

	if (parser->next == parser->tokens.count || parser->is_too_large)
		return &parser->end_token;
	token = &parser->tokens.items[parser->next++];
	if (token->kind == TOKEN_STRING && string_is_next(parser))
		token = join_strings(parser, token);
	if (parser->in_probe_header)
		return in_probe_header(parser, token);
	if (token->kind == TOKEN_PROBE &&
	    (token == parser->tokens.items || token[-1].kind != TOKEN_ARROW)) {
		parser->in_probe_header = true;
		parser->expects_word = true;
	}
	return token;
}

bool parser_allows(struct parser *parser, enum bound bound, size_t amount, struct span span)
{
	if (!parser->is_too_large && !is_within(parser->cx, bound, amount, span))
		parser->is_too_large = parser->is_quiet = parser->must_stop = true;
	return !parser->is_too_large;
}

static const char *join_choices(struct compilation *cx, const char *const *choices, size_t count)
{
	const char *text = choices[0];

	for (size_t i = 1; i < count; i++)
		text = arena_printf(cx, "%s%s%s", text, i + 1 < count ? ", " : " or ", choices[i]);
	return text;
}

void parser_report(struct parser *parser, const char *const *expected, size_t count)
{
	struct compilation *cx = parser->cx;
	const struct token *token = parser->last_token;
	const char *choices = join_choices(cx, expected, count);

	parser->trouble = parser->next - (token != &parser->end_token);
	parser->must_stop |= ++parser->recoveries == MOST_RECOVERIES;
	/* An if or a try may have been skipped after an earlier error. */
	if (parser->is_quiet ||
	    (parser->syntax_errors && (token->kind == TOKEN_ELSE || token->kind == TOKEN_CATCH)))
		return;
	parser->must_stop |= ++parser->syntax_errors == MOST_SYNTAX_ERRORS;
	if (token->kind == TOKEN_INVALID) {
		report_invalid_token(cx, token);
	} else if (token == &parser->end_token) {
		diag_error(cx, token->span, "the script ends too soon");
		diag_hint(cx, "add %s, and check that every bracket is closed", choices);
	} else {
		diag_error(cx, token->span, "unexpected %s",
			   token->kind == TOKEN_STRING || token->kind == TOKEN_EMBEDDED ?
				   "text" :
				   arena_printf(cx, "'%s'", token->text));
		diag_hint(cx, "put %s here", choices);
	}
}

/* Just after the last token, which is where something is missing. */
static struct span end_of(const struct source *source, token_list tokens)
{
	uint32_t end = tokens.count ? tokens.items[tokens.count - 1].span.end : 0;

	return (struct span){ .source = source, .start = end, .end = end };
}

/* SystemTap 3.0 made it a keyword. */
static void free_the_word_private(token_list tokens)
{
	for (size_t i = 0; i < tokens.count; i++) {
		if (tokens.items[i].kind == TOKEN_PRIVATE)
			tokens.items[i].kind = TOKEN_NAME;
	}
}

struct script_file *parse_file(struct compilation *cx, const struct source *source,
			       const struct macro_scope *library_macros)
{
	struct macro_scope macros = { .outer = library_macros };
	struct parser parser = { .cx = cx, .file = NEW(cx, struct script_file) };
	unsigned int earlier_errors = cx->error_count;
	token_list unexpanded;

	parser.file->source = source;
	parser.tokens = tokenize(cx, source);
	parser.end_token.span = end_of(source, parser.tokens);
	if (!source->is_library && speaks_before(cx->options, "3.0"))
		free_the_word_private(parser.tokens);
	unexpanded = substitute_arguments(cx, parser.tokens);
	parser.tokens = expand_macros(cx, unexpanded, &macros);
	free(unexpanded.items);
	if (cx->error_count == earlier_errors)
		parser.tokens = resolve_conditionals(cx, parser.tokens, false);
	/* Whatever the grammar made of these tokens would only follow from that error. */
	parser.is_quiet = cx->error_count > earlier_errors;
	for (size_t start = 0; yyparse(&parser) && skip_declaration(&parser, start);)
		start = parser.next;
	free(parser.tokens.items);
	return parser.file;
}

void parse_macro_file(struct compilation *cx, const struct source *source,
		      struct macro_scope *macros)
{
	token_list tokens = substitute_arguments(cx, tokenize(cx, source));

	tokens = resolve_conditionals(cx, tokens, true);
	arena_adopt(cx, tokens.items);
	tokens = expand_macros(cx, tokens, macros);
	if (tokens.count) {
		diag_error(cx, tokens.items[0].span, "a .stpm file may hold only @define");
		diag_hint(cx, "move this to a .stp file");
	}
	free(tokens.items);
}
