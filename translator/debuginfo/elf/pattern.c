// SPDX-License-Identifier: GPL-2.0-or-later
/* Parses and matches patterns for functions, files and lines. */
#include "translator/debuginfo/elf/pattern.h"

#include <ctype.h>
#include <fnmatch.h>

bool has_wildcard(const char *text)
{
	return strpbrk(text, "*?[");
}

bool names_one_function(struct compilation *cx, const char *pattern)
{
	return !has_wildcard(arena_copy(cx, pattern, strcspn(pattern, "@")));
}

static bool is_plain(char byte)
{
	return byte && byte != '*' && byte != '?' && byte != '[' && byte != '\\';
}

bool wildcard_matches(const char *pattern, const char *text)
{
	size_t same = 0;

	/*
	 * Most comparisons are settled before the first wildcard, and fnmatch() is slow to start.
	 */
	for (; is_plain(pattern[same]); same++) {
		if (pattern[same] != text[same])
			return false;
	}
	if (!pattern[same])
		return !text[same];
	return streq(pattern + same, "*") || fnmatch(pattern, text, 0) == 0;
}

static bool read_line_number(const char **text, uint32_t *line)
{
	char *end;
	unsigned long long number;

	if (!isdigit((unsigned char)**text))
		return false;
	number = strtoull(*text, &end, 10);
	*text = end;
	*line = (uint32_t)number;
	return number <= INT32_MAX;
}

static bool parse_lines(struct compilation *cx, const char *text, struct code_pattern *pattern)
{
	if (streq(text, "*")) {
		PUSH(cx, pattern->lines, ((struct line_range){ 0, UINT32_MAX }));
		return true;
	}
	for (;; text++) {
		struct line_range range;

		if (!read_line_number(&text, &range.first))
			return false;
		range.last = range.first;
		if (*text == '-') {
			text++;
			if (!read_line_number(&text, &range.last) || range.last < range.first)
				return false;
		}
		PUSH(cx, pattern->lines, range);
		if (*text != ',')
			return !*text;
	}
}

/* A '+' can also be part of a file's name. */
static const char *find_line_mark(const char *file)
{
	const char *colon = strrchr(file, ':'), *plus = strrchr(file, '+');

	if (colon)
		return colon;
	if (plus && plus[1] && !plus[1 + strspn(plus + 1, "0123456789,-")])
		return plus;
	return strchr(file, '\0');
}

bool pattern_parse(struct compilation *cx, const char *text, struct code_pattern *pattern,
		   struct problem *problem)
{
	const char *at = strchrnul(text, '@');
	const char *mark = *at ? find_line_mark(at + 1) : at, *plus = strrchr(text, '+');
	int64_t offset;

	*pattern = (struct code_pattern){
		.function = arena_copy(cx, text, (size_t)(at - text)),
		.file = *at ? arena_copy(cx, at + 1, (size_t)(mark - at - 1)) : NULL,
		.lines_are_relative = *mark == '+',
	};
	if (!*at && plus && parse_integer(plus + 1, 0, INT32_MAX, &offset)) {
		pattern->function = arena_copy(cx, text, (size_t)(plus - text));
		pattern->has_offset = true;
		pattern->offset = (uint64_t)offset;
	}
	if (*pattern->function && (!pattern->file || *pattern->file) &&
	    (!*mark || parse_lines(cx, mark + 1, pattern)))
		return true;
	problem->message = arena_printf(cx, "\"%s\" does not describe a place in code", text);
	problem->hint = "write FUNCTION, FUNCTION+OFFSET, FUNCTION@FILE or FUNCTION@FILE:LINES, "
			"where LINES is like "
			"10, 10-20, 10,15 or *";
	return false;
}

bool pattern_has_file(const struct code_pattern *pattern, const char *file)
{
	if (!pattern->file)
		return true;
	for (; file; file = strchr(file, '/'), file += file != NULL) {
		if (streq(pattern->file, file) || wildcard_matches(pattern->file, file))
			return true;
	}
	return false;
}

bool pattern_has_lines(const struct code_pattern *pattern, uint32_t declared, uint32_t first,
		       uint32_t last)
{
	uint64_t origin = pattern->lines_are_relative ? declared : 0;

	FOR_EACH(range, pattern->lines) {
		if (origin + range.first <= last && origin + range.last >= first)
			return true;
	}
	return !pattern->lines.count;
}
