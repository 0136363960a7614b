// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Where to go on after a syntax error, so that one run shows them all. Semicolons are optional, so
 * the start of a line stands in for one. It is better to skip too much than to report an error
 * that only follows from the last.
 */
#include "translator/syntax/actions.h"
#include "translator/syntax/parser.h"

/* 0 outside the file. */
static int kind_at(const struct parser *parser, size_t index)
{
	return index < parser->tokens.count ? parser->tokens.items[index].kind : 0;
}

static bool is_one_of(int kind, const int *kinds)
{
	while (*kinds && *kinds != kind)
		kinds++;
	return *kinds;
}

#define IS_ONE_OF(kind, ...) is_one_of(kind, (const int[]){ __VA_ARGS__, 0 })

static bool starts_declaration(const struct parser *parser, size_t index)
{
	return IS_ONE_OF(kind_at(parser, index), TOKEN_PROBE, TOKEN_FUNCTION, TOKEN_GLOBAL,
			 TOKEN_PRIVATE) &&
	       !IS_ONE_OF(kind_at(parser, index - 1), TOKEN_ARROW, '.') &&
	       IS_ONE_OF(kind_at(parser, index + 1), TOKEN_NAME, TOKEN_FUNCTION, TOKEN_GLOBAL, '{',
			 '*');
}

static bool starts_statement(const struct parser *parser, size_t index, int open_brackets)
{
	int before = kind_at(parser, index - 1);

	if (!IS_ONE_OF(kind_at(parser, index), TOKEN_NAME, TOKEN_IF, TOKEN_WHILE, TOKEN_FOR,
		       TOKEN_FOREACH, TOKEN_TRY, TOKEN_RETURN, TOKEN_DELETE, TOKEN_BREAK,
		       TOKEN_CONTINUE, TOKEN_NEXT))
		return false;
	if (before == ';' && open_brackets <= 0)
		return true;
	return parser->tokens.items[index].starts_line &&
	       IS_ONE_OF(before, ')', ']', TOKEN_NAME, TOKEN_NUMBER, TOKEN_STRING,
			 TOKEN_CONTEXT_VARIABLE, TOKEN_INCREMENT, TOKEN_INVALID);
}

static int bracket_change(int kind)
{
	return IS_ONE_OF(kind, '(', '[') - IS_ONE_OF(kind, ')', ']');
}

bool skip_statement(struct parser *parser)
{
	size_t index = parser->trouble;
	int open_brackets = 0;

	for (size_t i = index; i-- > 0 && !IS_ONE_OF(kind_at(parser, i), '{', '}');)
		open_brackets += bracket_change(kind_at(parser, i));
	for (; kind_at(parser, index) && !starts_declaration(parser, index); index++) {
		if (IS_ONE_OF(kind_at(parser, index), '{', '}') ||
		    starts_statement(parser, index, open_brackets)) {
			parser->next = index;
			parser->in_probe_header = false;
			return !parser->must_stop;
		}
		open_brackets += bracket_change(kind_at(parser, index));
	}
	return false;
}

/* @start is where the failed attempt began. */
bool skip_declaration(struct parser *parser, size_t start)
{
	parser->next = MAX(parser->trouble, start + 1);
	while (kind_at(parser, parser->next) && !starts_declaration(parser, parser->next))
		parser->next++;
	parser->in_probe_header = parser->is_private = false;
	parser->parentheses = 0;
	return kind_at(parser, parser->next) && !parser->must_stop;
}
