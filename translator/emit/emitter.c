// SPDX-License-Identifier: GPL-2.0-or-later
/* Lines, names, room in the frame, and the lists that end up in the module's tables. */
#include "translator/emit/emitter.h"

#include <inttypes.h>

#include "runtime/kernel/core/text.h"
#include "translator/base/options.h"

/* Or the text of a long chain of else if would grow with its square. */
#define DEEPEST_INDENT 16

static void start_line(struct emitter *emitter, const char *format, va_list args)
{
	for (int i = 0; *format && i < MIN(emitter->depth, DEEPEST_INDENT); i++)
		fputc('\t', emitter->out);
	vfprintf(emitter->out, format, args);
}

void emit_line(struct emitter *emitter, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	start_line(emitter, format, args);
	va_end(args);
	fputc('\n', emitter->out);
}

void emit_open(struct emitter *emitter, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	start_line(emitter, format, args);
	va_end(args);
	fputs(" {\n", emitter->out);
	emitter->depth++;
}

/* At the top level a semicolon is needed after a table, and harmless after a function. */
void emit_close(struct emitter *emitter)
{
	emitter->depth--;
	emit_line(emitter, "}%s", emitter->depth ? "" : ";\n");
}

void emit_else(struct emitter *emitter)
{
	emitter->depth--;
	emit_open(emitter, "} else");
}

void emit_label(struct emitter *emitter, const char *label)
{
	fprintf(emitter->out, "%s: __attribute__((__unused__));\n", label);
}

const char *new_name(struct emitter *emitter, const char *prefix)
{
	return arena_printf(emitter->cx, "%s%u", prefix, ++emitter->name_count);
}

const char *c_name(struct emitter *emitter, char kind, size_t number, const char *name)
{
	char *result = arena_printf(emitter->cx, "%c%zu_%.40s", kind, number, name);

	for (char *dollar = result; (dollar = strchr(dollar, '$'));)
		*dollar = '_';
	return result;
}

const char *c_type(enum type type)
{
	if (type == TYPE_VOID)
		return "void";
	return type == TYPE_STRING ? "struct tl_string" : "s64";
}

const char *c_number(struct emitter *emitter, int64_t number)
{
	if (number == INT64_MIN)
		return "(-__LONG_LONG_MAX__ - 1)";
	return arena_printf(emitter->cx, number < 0 ? "(%" PRId64 "LL)" : "%" PRId64 "LL", number);
}

const char *c_zero(enum type type)
{
	return type == TYPE_STRING ? "TL_EMPTY" : "0";
}

/* Anything that a compiler might take for more than text, such as a trigraph, is escaped. */
const char *c_string(struct emitter *emitter, const char *text)
{
	AUTO_FREE char *result = xmalloc(4 * strlen(text) + 3);
	char *to = result;

	*to++ = '"';
	for (; *text; text++) {
		if (*text == '\n')
			to = stpcpy(to, "\\n");
		else if (*text < ' ' || *text > '~' || strchr("\"\\?", *text))
			to += sprintf(to, "\\%03o", (unsigned char)*text);
		else
			*to++ = *text;
	}
	*to++ = '"';
	return arena_copy(emitter->cx, result, (size_t)(to - result));
}

const char *c_value(struct emitter *emitter, enum type type, const char *code)
{
	return arena_printf(emitter->cx, "tl_%s_value(%s)",
			    type == TYPE_STRING ? "string" : "number", code);
}

const char *emit_temporary(struct emitter *emitter, const char *type, const char *format, ...)
{
	const char *name = new_name(emitter, "t");
	AUTO_FREE char *value = NULL;
	va_list args;

	va_start(args, format);
	value = text_vprintf(format, args);
	va_end(args);
	emit_line(emitter, "%s%s%s = %s;", type, ends_with(type, "*") ? "" : " ", name, value);
	return name;
}

const char *frame_room(struct emitter *emitter, size_t bytes)
{
	const char *address = arena_printf(emitter->cx, "frame + %zu", emitter->frame_top);

	emitter->frame_top += bytes;
	if (emitter->frame_top > emitter->frame_peak)
		emitter->frame_peak = emitter->frame_top;
	return address;
}

size_t max_string(const struct emitter *emitter)
{
	return (size_t)emitter->cx->options->limits.string_bytes - 1;
}

const char *string_buffer(struct emitter *emitter)
{
	return frame_room(emitter, TL_STRING_BYTES(max_string(emitter)));
}

size_t location_number(struct emitter *emitter, struct span span)
{
	AUTO_FREE char *text = NULL;
	size_t size;
	FILE *location;

	while (span.source->is_library && span.macro)
		span = span.macro->span;
	if (span.source->is_library)
		return 0;
	location = open_text(&text, &size);
	fprintf(location, "%s\n", span_position(emitter->cx, span));
	span_print_excerpt(location, span, false);
	fclose(location);
	return string_set_add(emitter->cx, &emitter->locations, text) + 1;
}

void emit_failure(struct emitter *emitter, const char *condition, struct span span)
{
	emit_line(emitter, "TL_FAIL_IF(%s, %zu, %s);", condition, location_number(emitter, span),
		  emitter->fault_label);
}

void emit_check(struct emitter *emitter, struct span span)
{
	emit_failure(emitter, "c->fault", span);
}

struct tl_literal add_literal(struct emitter *emitter, const char *text)
{
	AUTO_FREE char *cut = xstrndup(text, max_string(emitter));

	return pool_literal(emitter->cx, emitter->pools, cut);
}

static const char *position_of(struct emitter *emitter, struct tl_literal literal)
{
	return arena_printf(emitter->cx, "%" PRIu32 ", %" PRIu32, literal.offset, literal.length);
}

const char *whole_literal_position(struct emitter *emitter, const char *text)
{
	return position_of(emitter, pool_literal(emitter->cx, emitter->pools, text));
}

const char *literal_position(struct emitter *emitter, const char *text)
{
	return position_of(emitter, add_literal(emitter, text));
}
