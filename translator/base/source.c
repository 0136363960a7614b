// SPDX-License-Identifier: GPL-2.0-or-later
/* Loads script text, and turns offsets into lines and columns. */
#include "translator/base/source.h"

#include "common/color.h"
#include "common/file.h"
#include "runtime/shared/search.h"
#include "translator/base/options.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define STRETCH_BYTES 1024

/* Of a longer line, only this much on each side of the span's start is shown. */
#define EXCERPT_CONTEXT 120

static bool starts_character(char byte)
{
	return ((unsigned char)byte & 0xc0) != 0x80;
}

static uint32_t count_characters(const char *text, size_t start, size_t end)
{
	uint32_t count = 0;

	while (start < end)
		count += starts_character(text[start++]);
	return count;
}

/* Otherwise each position in a script of one line would cost a pass over it. */
static void index_characters(struct compilation *cx, struct source *source)
{
	source->characters = NEW_ARRAY(cx, uint32_t, source->length / STRETCH_BYTES + 1);
	for (size_t i = 0; i < source->length / STRETCH_BYTES; i++)
		source->characters[i + 1] =
			source->characters[i] +
			count_characters(source->text, i * STRETCH_BYTES, (i + 1) * STRETCH_BYTES);
}

static uint32_t characters_before(const struct source *source, uint32_t offset)
{
	return source->characters[offset / STRETCH_BYTES] +
	       count_characters(source->text, offset - offset % STRETCH_BYTES, offset);
}

struct source *source_create(struct compilation *cx, const char *name, const char *text,
			     size_t length)
{
	struct source *source = NEW(cx, struct source);

	if (starts_with(text, BYTE_ORDER_MARK)) {
		text += strlen(BYTE_ORDER_MARK);
		length -= strlen(BYTE_ORDER_MARK);
	}
	*source = (struct source){ .name = name, .text = text, .length = length };
	source->uses_argument = NEW_ARRAY(cx, bool, cx->options->argument_count);
	PUSH(cx, source->line_starts, 0);
	for (uint32_t i = 0; i < length; i++) {
		i += (uint32_t)strcspn(text + i, "\r\n");
		if (!source->characters &&
		    i - source->line_starts.items[source->line_starts.count - 1] > STRETCH_BYTES)
			index_characters(cx, source);
		if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n'))
			PUSH(cx, source->line_starts, i + 1);
	}
	return source;
}

struct source *source_read(struct compilation *cx, const char *path)
{
	size_t length;
	const char *text = arena_adopt(cx, read_file_up_to(path, LARGEST_SOURCE_BYTES, &length));

	return text ? source_create(cx, path, text, length) : NULL;
}

static int macro_depth(struct span span)
{
	int depth = 0;

	for (; span.macro; span = span.macro->span)
		depth++;
	return depth;
}

struct span span_join(struct span first, struct span last)
{
	int lead = first.macro == last.macro ? 0 : macro_depth(first) - macro_depth(last);

	while (first.macro != last.macro) {
		struct span *deeper = lead > 0 ? &first : &last;

		lead += lead > 0 ? -1 : 1;
		*deeper = deeper->macro->span;
	}
	if (first.source == last.source) {
		first.start = MIN(first.start, last.start);
		first.end = MAX(first.end, last.end);
	}
	return first;
}

struct span span_outside_macros(struct span span)
{
	while (span.macro)
		span = span.macro->span;
	return span;
}

/* Counts from 0. The first line starts at offset 0, so some line starts at or before any span. */
static size_t line_of(struct span span)
{
	const struct source *source = span.source;

	return TL_PARTITION_POINT(i, source->line_starts.count,
				  source->line_starts.items[i] <= span.start) -
	       1;
}

size_t span_line(struct span span)
{
	return line_of(span) + 1;
}

const char *span_position(struct compilation *cx, struct span span)
{
	const struct source *source = span.source;
	size_t line = line_of(span);
	uint32_t start = source->line_starts.items[line];
	uint32_t column = source->characters ? characters_before(source, span.start) -
						       characters_before(source, start) :
					       count_characters(source->text, start, span.start);

	return arena_printf(cx, "%s:%zu:%u", source->name, line + 1, column + 1);
}

static void print_text(FILE *out, const char *text, size_t start, size_t end, enum color color)
{
	fputs(color_on(color), out);
	for (size_t i = start; i < end; i++)
		fputc((unsigned char)text[i] < ' ' && text[i] != '\t' ? '?' : text[i], out);
	fputs(color_off(color), out);
}

void span_print_excerpt(FILE *out, struct span span, bool in_color)
{
	enum color plain = in_color ? COLOR_SOURCE : COLOR_NONE;
	enum color caret = in_color ? COLOR_CARET : COLOR_NONE;
	const char *text = span.source->text;
	size_t line = line_of(span), first = span.source->line_starts.items[line];
	size_t last = span.start;

	if (span.start - first > EXCERPT_CONTEXT)
		first = span.start - EXCERPT_CONTEXT;
	while (first < span.start && !starts_character(text[first]))
		first++;
	while (last < span.source->length && text[last] != '\n' && text[last] != '\r' &&
	       (last - span.start < EXCERPT_CONTEXT || !starts_character(text[last])))
		last++;
	fprintf(out, "%5zu | ", line + 1);
	print_text(out, text, first, span.start, plain);
	print_text(out, text, span.start, MIN(span.end, last), in_color ? COLOR_TOKEN : COLOR_NONE);
	print_text(out, text, span.end, last, plain);
	fputs("\n      | ", out);
	for (size_t i = first; i < span.start; i++) {
		if (starts_character(text[i]))
			fputc(text[i] == '\t' ? '\t' : ' ', out);
	}
	fprintf(out, "%s^", color_on(caret));
	for (size_t i = span.start + 1; i < span.end && i < last; i++) {
		if (starts_character(text[i]))
			fputc('~', out);
	}
	fprintf(out, "%s\n", color_off(caret));
}
