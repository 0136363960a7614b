// SPDX-License-Identifier: GPL-2.0-or-later
/* Turns what the compiler and modpost say of embedded C into messages about the script. */
#include "common/file.h"
#include "translator/build/steps.h"
#include "translator/kernel/kernel.h"
#include "translator/syntax/literal.h"

#define MODPOST_ERROR "ERROR: modpost: "
#define QUOTES "\"'"

/* The word at @offset, or else the byte. Sets the use chain to the C that holds it. */
static struct span span_at(const struct builder *builder, const struct source *source,
			   size_t offset)
{
	struct span span = { .source = source,
			     .start = (uint32_t)offset,
			     .end = (uint32_t)offset + 1 };

	while (is_word_byte(source->text[offset]) && is_word_byte(source->text[span.end]))
		span.end++;
	FOR_EACH(code, builder->embedded) {
		if (code->span.source == source && code->span.start <= offset &&
		    offset <= code->span.end) {
			span.macro = code->span.macro;
			builder->cx->use_chain = code->use_chain;
		}
	}
	return span;
}

/* Takes "LINE:COLUMN: " from *@text. */
static bool read_position(const struct source *source, char **text, size_t *offset)
{
	size_t line = strtoul(*text, text, 10);
	size_t column = **text == ':' ? strtoul(*text + 1, text, 10) : 0, start;

	if (!line || line > source->line_starts.count || !starts_with(*text, ": "))
		return false;
	*text += strlen(": ");
	start = source->line_starts.items[line - 1];
	*offset = start + MIN(column ? column - 1 : 0, strcspn(source->text + start, "\r\n"));
	return true;
}

static void report_located(const struct builder *builder, const struct source *source, char *text)
{
	struct compilation *cx = builder->cx;
	const char *message;
	struct span span;
	size_t offset;

	if (!read_position(source, &text, &offset) || !(message = strstr(text, ": ")))
		return;
	span = span_at(builder, source, offset);
	message += strlen(": ");
	if (starts_with(text, "warning"))
		diag_warning(cx, span, "in C: %s", message);
	else if (starts_with(text, "error") || starts_with(text, "fatal error"))
		diag_error(cx, span, "in C: %s", message);
}

static void report_unexported(const struct builder *builder, char *name)
{
	size_t length = strcspn(name, QUOTES);

	name[length] = '\0';
	FOR_EACH(code, builder->embedded) {
		for (const char *at = code->text; length && (at = strstr(at, name)); at++) {
			if ((at > code->text && is_word_byte(at[-1])) || is_word_byte(at[length]))
				continue;
			diag_error(builder->cx,
				   span_at(builder, code->span.source,
					   code->span.start + (size_t)(at - code->text)),
				   "kernel %s does not export %s to modules",
				   builder->cx->kernel->release, name);
			diag_hint(builder->cx, "use only what its Module.symvers lists");
			return;
		}
	}
}

static void report_line(const struct builder *builder, char *line)
{
	char *quote = strpbrk(line, QUOTES);

	/* Kernels word it differently, but the symbol is always what is quoted first. */
	if (starts_with(line, MODPOST_ERROR) && ends_with(line, "undefined!") && quote) {
		report_unexported(builder, quote + 1);
		return;
	}
	FOR_EACH(code, builder->embedded) {
		const struct source *source = code->span.source;

		if (starts_with(line, source->name) && line[strlen(source->name)] == ':') {
			report_located(builder, source, line + strlen(source->name) + 1);
			return;
		}
	}
}

/* Returns the last byte of the comment or literal that starts at @at, or else @at. */
static const char *skip_opaque(const char *at)
{
	const char *end = at;

	if (starts_with(at, "/*"))
		return (end = strstr(at + 2, "*/")) ? end + 1 : strchr(at, '\0') - 1;
	if (starts_with(at, "//"))
		return strchrnul(at, '\n') - 1;
	if (*at != '"' && *at != '\'')
		return at;
	while (end[1] && end[1] != '\n' && *++end != *at)
		end += *end == '\\' && end[1];
	return end;
}

static void report_slips_in(const struct builder *builder, const struct embedded_code *code)
{
	VECTOR(size_t) open_braces = { 0 };
	struct compilation *cx = builder->cx;
	struct problem kind;

	for (const char *at = code->text; *at; at = skip_opaque(at) + 1) {
		size_t offset = code->span.start + (size_t)(at - code->text);

		if (find_pasted_character(at, &kind)) {
			diag_error(cx, span_at(builder, code->span.source, offset), "this is %s",
				   kind.message);
			diag_hint(cx, "%s", kind.hint);
		} else if (*at == '{') {
			PUSH(cx, open_braces, offset);
		} else if (*at == '}' && open_braces.count) {
			open_braces.count--;
		} else if (*at == '}') {
			diag_error(cx, span_at(builder, code->span.source, offset),
				   "in C: this } closes nothing");
		}
	}
	FOR_EACH(offset, open_braces)
		diag_error(cx, span_at(builder, code->span.source, offset),
			   "in C: this { is never closed");
}

void report_embedded_slips(const struct builder *builder)
{
	FOR_EACH(code, builder->embedded)
		report_slips_in(builder, code);
	builder->cx->use_chain = NULL;
}

void report_embedded_messages(const struct builder *builder)
{
	AUTO_FREE char *log = read_file(in_folder(builder, "log"), NULL);

	for (char *rest = log; rest;)
		report_line(builder, strsep(&rest, "\n"));
	builder->cx->use_chain = NULL;
}
