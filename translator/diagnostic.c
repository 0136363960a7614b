// SPDX-License-Identifier: GPL-2.0-or-later
/* See diagnostic.h. */
#include "translator/diagnostic.h"

#include "translator/options.h"

#define LONGEST_COMPARED_NAME 127

static void print_message(struct span span, const char *label, const char *text)
{
	span_print_position(stderr, span);
	fprintf(stderr, ": %s: %s\n", label, text);
	span_print_excerpt(stderr, span);
}

static void start_message(struct compilation *cx, struct span span, const char *label,
			  const char *format, va_list args)
{
	AUTO_FREE char *text = text_vprintf(format, args);
	size_t seen = cx->messages.strings.count;
	const char *key = arena_printf(cx, "%p %u %s", (const void *)span.source, span.start, text);

	cx->is_muted = string_set_add(cx, &cx->messages, key) < seen;
	if (!cx->is_muted)
		print_message(span, label, text);
}

void diag_error(struct compilation *cx, struct span span, const char *format, ...)
{
	va_list args;

	cx->error_count++;
	va_start(args, format);
	start_message(cx, span, "error", format, args);
	va_end(args);
}

void diag_warning(struct compilation *cx, struct span span, const char *format, ...)
{
	va_list args;

	cx->is_muted = cx->options->run.no_warnings || span.source->is_library;
	if (cx->is_muted)
		return;
	va_start(args, format);
	start_message(cx, span, "warning", format, args);
	va_end(args);
}

void diag_note(struct compilation *cx, struct span span, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	if (!cx->is_muted)
		print_message(span, "note", arena_adopt(cx, text_vprintf(format, args)));
	va_end(args);
}

void diag_hint(struct compilation *cx, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	if (!cx->is_muted)
		report_hint("%s", (char *)arena_adopt(cx, text_vprintf(format, args)));
	va_end(args);
}

void report_unsupported(struct compilation *cx, struct span span, const char *what)
{
	diag_error(cx, span, "%s is not supported", what);
	diag_hint(cx, "LIMITS in man tapline lists what this version cannot run");
}

void report_problem(const struct problem *problem)
{
	report_error("%s", problem->message);
	report_hint("%s", problem->hint);
}

static size_t smaller(size_t a, size_t b)
{
	return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours count one each. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
	size_t rows[3][LONGEST_COMPARED_NAME + 1];

	for (size_t i = 0; i <= a_length; i++) {
		size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *twice = rows[(i + 1) % 3];

		for (size_t j = 0; j <= b_length; j++) {
			if (!i || !j) {
				row[j] = i + j;
				continue;
			}
			row[j] = smaller(smaller(above[j], row[j - 1]) + 1,
					 above[j - 1] + (a[i - 1] != b[j - 1]));
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				row[j] = smaller(row[j], twice[j - 2] + 1);
		}
	}
	return rows[a_length % 3][b_length];
}

void suggestions_offer(struct suggestions *suggestions, const char *name)
{
	size_t wanted = strlen(suggestions->wanted), length = strlen(name);
	size_t furthest = smaller(wanted / 4 + 1, 4), distance, at = suggestions->count;

	if (length > wanted + furthest || wanted > length + furthest ||
	    length > LONGEST_COMPARED_NAME)
		return;
	for (size_t i = 0; i < suggestions->count; i++) {
		if (streq(suggestions->names[i], name))
			return;
	}
	distance = edit_distance(suggestions->wanted, wanted, name, length);
	if (!distance || distance > furthest || distance >= wanted)
		return;
	for (; at > 0 && suggestions->distances[at - 1] > distance; at--) {
		if (at < MOST_SUGGESTIONS) {
			suggestions->names[at] = suggestions->names[at - 1];
			suggestions->distances[at] = suggestions->distances[at - 1];
		}
	}
	if (at == MOST_SUGGESTIONS)
		return;
	suggestions->names[at] = name;
	suggestions->distances[at] = distance;
	suggestions->count = smaller(suggestions->count + 1, MOST_SUGGESTIONS);
}

const char *suggestions_hint(struct compilation *cx, const struct suggestions *suggestions,
			     const char *otherwise)
{
	const char *text = "did you mean ";

	for (size_t i = 0; i < suggestions->count; i++) {
		size_t left = suggestions->count - i - 1;
		const char *after = left == 1 ? " or " : ", ";

		text = arena_printf(cx, "%s%s%s", text, suggestions->names[i], left ? after : "?");
	}
	return suggestions->count ? text : otherwise;
}
