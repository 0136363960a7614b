// SPDX-License-Identifier: GPL-2.0-or-later
/* Parses the comments that document tapsets. */
#include "translator/catalog/comments.h"

#define BLANKS " \t"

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

static bool add_term(struct compilation *cx, term_list *terms, const char *line)
{
	const char *end = line + 1;

	if (*line != '@')
		return false;
	while (is_word_byte(*end))
		end++;
	if (*end != ':')
		return false;
	PUSH(cx, *terms,
	     ((struct term){ arena_copy(cx, line + 1, (size_t)(end - line - 1)),
			     end + 1 + strspn(end + 1, BLANKS) }));
	return true;
}

struct comment read_comment(struct compilation *cx, struct span span, bool has_terms)
{
	char *rest = span.source ?
			     arena_copy(cx, span.source->text + span.start, span.end - span.start) :
			     NULL;
	struct comment comment = { 0 };
	bool is_in_term = false;

	while (rest) {
		bool is_crlf = starts_with(rest + strcspn(rest, "\r\n"), "\r\n");
		const char *line = strip_comment_marks(strsep(&rest, "\r\n"));

		if (is_crlf)
			rest++;
		if (is_in_term && strspn(line, BLANKS)) {
			struct term *term = &comment.terms.items[comment.terms.count - 1];

			term->text =
				arena_printf(cx, "%s %s", term->text, line + strspn(line, BLANKS));
			continue;
		}
		is_in_term = has_terms && add_term(cx, &comment.terms, line);
		if (!is_in_term)
			PUSH(cx, comment.lines, line);
	}
	return comment;
}

struct span opening_comment(const struct source *source)
{
	struct span span = { .source = source };

	FOR_EACH(start, source->line_starts) {
		span.end = start;
		if (source->text[start] != '#')
			break;
	}
	return span;
}
