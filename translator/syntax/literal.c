// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads number and string literals. */
#include "translator/syntax/literal.h"

#include <ctype.h>
#include <errno.h>

#include "translator/base/diagnostic.h"
#include "translator/syntax/parser.h"

static const char escape_letters[] = "abfnrtv";
static const char escaped_characters[] = "\a\b\f\n\r\t\v";

void invalidate_token(struct token *token, const char *message, const char *hint)
{
	token->kind = TOKEN_INVALID;
	token->text = message;
	token->hint = hint;
}

void report_invalid_token(struct compilation *cx, const struct token *token)
{
	diag_error(cx, token->span, "%s", token->text);
	diag_hint(cx, "%s", token->hint);
}

void read_number(struct compilation *cx, struct token *token)
{
	char *end;

	errno = 0;
	token->number = (int64_t)strtoull(token->text, &end, 0);
	if (*end)
		invalidate_token(token, arena_printf(cx, "%s is not a number", token->text),
				 "numbers are whole, and written as 42, 0x2a or 052");
	else if (errno)
		invalidate_token(token, arena_printf(cx, "%s is too large", token->text),
				 "numbers have 64 bits");
}

void read_embedded(struct compilation *cx, struct token *token)
{
	if (strlen(token->text) < token->span.end - token->span.start)
		invalidate_token(token, "this embedded C holds a NUL byte",
				 "remove it; in a string, write \\0");
}

static const char *read_digits(const char *text, int base, size_t most, char *value)
{
	char digits[4] = "", *end;

	strncat(digits, text, most);
	*value = (char)strtol(digits, &end, base);
	return text + (end - digits);
}

/* @text follows a backslash. Returns the end of the escape. */
static const char *read_escape(const char *text, char *value)
{
	const char *letter = strchr(escape_letters, *text);

	if (*text >= '0' && *text <= '7')
		return read_digits(text, 8, 3, value);
	if (*text == 'x' && isxdigit((unsigned char)text[1]))
		return read_digits(text + 1, 16, 2, value);
	*value = *(letter ? escaped_characters + (letter - escape_letters) : text);
	return text + 1;
}

/* As in C, the value ends at its first NUL. */
void read_string(struct compilation *cx, struct token *token)
{
	const char *from = token->text + 1, *end = strchr(from, '\0') - 1;
	char *to = arena_allocate(cx, strlen(from) + 1);

	token->text = to;
	while (from < end) {
		if (starts_with(from, "\\\n") || starts_with(from, "\\\r\n"))
			from = strchr(from, '\n') + 1;
		else if (*from == '\\')
			from = read_escape(from + 1, to++);
		else
			*to++ = *from++;
	}
}

/* What web pages and word processors put in text. */
static const struct {
	const char *characters, *name, *hint;
} pasted_kinds[] = {
	{ "\u201c\u201d\u201e\u201f\u2018\u2019\u201a\u201b\u00ab\u00bb\u2033\uff02",
	  "a typographic quote", "type a plain \" in its place" },
	{ "\u00a0\u2007\u202f", "a no-break space", "type a plain space in its place" },
	{ "\u2002\u2003\u2004\u2005\u2006\u2008\u2009\u200a\u3000", "a typographic space",
	  "type a plain space in its place" },
	{ "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", "an invisible character",
	  "delete it, or type the line again" },
	{ "\u2010\u2011\u2013\u2014\u2212", "a typographic dash", "type a plain - in its place" },
};

bool find_pasted_character(const char *text, struct problem *kind)
{
	size_t length = 1;

	while (*text && ((unsigned char)text[length] & 0xc0) == 0x80)
		length++;
	for (size_t i = 0;
	     length > 1 && (unsigned char)*text >= 0xc0 && i < ARRAY_SIZE(pasted_kinds); i++) {
		const char *characters = pasted_kinds[i].characters;

		if (memmem(characters, strlen(characters), text, length)) {
			*kind = (struct problem){ pasted_kinds[i].name, pasted_kinds[i].hint };
			return true;
		}
	}
	return false;
}

void read_unclosed_string(struct compilation *cx, struct token *token)
{
	struct problem kind;

	invalidate_token(token, "this string never ends", "close it on its line; \\n is a newline");
	for (const char *at = token->span.source->text + token->span.start;
	     at < token->span.source->text + token->span.end; at++) {
		if (find_pasted_character(at, &kind) && kind.message == pasted_kinds[0].name)
			invalidate_token(
				token,
				"this string never ends: it is closed with a typographic quote",
				kind.hint);
	}
}

void read_stray_character(struct compilation *cx, struct token *token)
{
	const char *text = token->text;
	unsigned char first = (unsigned char)text[0];
	struct problem kind;

	if (find_pasted_character(text, &kind))
		invalidate_token(token, arena_printf(cx, "this is %s", kind.message), kind.hint);
	else if (first == '\'')
		invalidate_token(token, "single quotes mean nothing here",
				 "put strings between double quotes");
	else if (!first || first >= 0xfe)
		invalidate_token(token, "this is not UTF-8 text",
				 "check that the file is a script, and save it as UTF-8");
	else if (isprint(first) || text[1])
		invalidate_token(token, arena_printf(cx, "stray '%s'", text),
				 "remove it, or put it in a string or a comment");
	else
		invalidate_token(token, arena_printf(cx, "stray byte 0x%02x", first),
				 "remove it, and save the file as UTF-8");
}

void print_quoted(FILE *out, const char *text)
{
	fputc('"', out);
	for (const char *next = text; *next; next++) {
		const char *special = strchr(escaped_characters, *next);

		if (special)
			fprintf(out, "\\%c", escape_letters[special - escaped_characters]);
		else if (*next == '"' || *next == '\\')
			fprintf(out, "\\%c", *next);
		else if (iscntrl((unsigned char)*next))
			fprintf(out, "\\%03o", (unsigned char)*next);
		else
			fputc(*next, out);
	}
	fputc('"', out);
}
