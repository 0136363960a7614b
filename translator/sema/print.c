// SPDX-License-Identifier: GPL-2.0-or-later
/* The print family. Every member comes down to a format and its values. */
#include "runtime/format/format.h"
#include "translator/sema/builtins.h"

static const char *const print_names[] = {
	"print",  "println",  "printd",	 "printdln",  "printf",
	"sprint", "sprintln", "sprintd", "sprintdln", "sprintf",
};

void suggest_prints(struct suggestions *suggestions)
{
	for (size_t i = 0; i < ARRAY_SIZE(print_names); i++)
		suggestions_offer(suggestions, print_names[i]);
}

static bool is_print_name(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(print_names); i++) {
		if (streq(name, print_names[i]))
			return true;
	}
	return false;
}

static void add_type(enum type *types, size_t *count, enum type type)
{
	if (*count < TL_MAX_FORMAT_VALUES)
		types[*count] = type;
	++*count;
}

size_t format_types(const char *format, enum type types[TL_MAX_FORMAT_VALUES])
{
	struct tl_directive directive;
	size_t count = 0;

	while ((format = tl_next_conversion(format, &directive))) {
		if (directive.flags & TL_FLAG_WIDTH_VALUE)
			add_type(types, &count, TYPE_LONG);
		if (directive.flags & TL_FLAG_PRECISION_VALUE)
			add_type(types, &count, TYPE_LONG);
		add_type(types, &count, directive.conversion == 's' ? TYPE_STRING : TYPE_LONG);
	}
	return count;
}

bool format_reads_memory(const char *format)
{
	struct tl_directive directive;

	while ((format = tl_next_conversion(format, &directive))) {
		if (directive.conversion == 'm' || directive.conversion == 'M')
			return true;
	}
	return false;
}

static void check_format(struct compilation *cx, const struct expr *call, const struct expr *format)
{
	enum type types[TL_MAX_FORMAT_VALUES];
	struct tl_directive directive;
	size_t wanted;

	for (const char *start = format->text, *end; (start = strchr(start, '%')); start = end) {
		end = tl_parse_directive(start + 1, &directive);
		if (directive.conversion)
			continue;
		diag_error(cx, format->span, "'%.*s' is not a conversion",
			   (int)(end - start) + (*end > ' ' && *end <= '~'), start);
		diag_hint(cx, "use %%d, %%u, %%x, %%o, %%p, %%c, %%s, %%b or %%m; %%%% prints a "
			      "percent sign");
		return;
	}
	wanted = format_types(format->text, types);
	if (wanted == call->operands.count)
		return;
	diag_error(cx, call->span, "the format takes %zu value%s, but is given %zu", wanted,
		   wanted == 1 ? "" : "s", call->operands.count);
	diag_hint(cx, "give one for each conversion, and one for each *");
}

static void take_text(struct compilation *cx, struct expr *call)
{
	const struct expr *text = call->operands.count ? operand(call, 0) : call;

	if (text->kind != EXPR_STRING) {
		diag_error(cx, text->span, "the first argument of %s must be a literal string",
			   call->text);
		diag_hint(cx, "to print a computed string, use print(s) or printf(\"%%s\", s)");
		return;
	}
	call->print->text = text->text;
	call->operands.items++;
	call->operands.count--;
	if (call->print->is_formatted)
		check_format(cx, call, text);
}

bool resolve_print(struct compilation *cx, struct expr *call)
{
	const char *name = call->text;

	if (!is_print_name(name))
		return false;
	call->kind = EXPR_PRINT;
	call->print = NEW(cx, struct print);
	*call->print = (struct print){
		.returns_string = name[0] == 's',
		.is_formatted = ends_with(name, "f"),
		.adds_newline = ends_with(name, "ln"),
		.text = "",
	};
	if (call->print->is_formatted || strchr(name, 'd'))
		take_text(cx, call);
	if (call->operands.count > TL_MAX_FORMAT_VALUES) {
		diag_error(cx, call->span, "%s takes at most %d values", name,
			   TL_MAX_FORMAT_VALUES);
		diag_hint(cx, "split it into several calls");
	}
	return true;
}

static void write_verbatim(FILE *format, const char *text)
{
	for (; *text; text++) {
		if (*text == '%')
			fputc('%', format);
		fputc(*text, format);
	}
}

/* A literal becomes part of the format, so that it need not be sent with each record. */
static const char *derive_format(struct compilation *cx, struct expr *print)
{
	expr_list values = { 0 };
	size_t size;
	char *text;
	FILE *format = open_text(&text, &size);

	FOR_EACH(value, print->operands) {
		write_verbatim(format, value_index ? print->print->text : "");
		if (value->kind == EXPR_STRING) {
			write_verbatim(format, value->text);
			continue;
		}
		fputs(value->type == TYPE_STRING ? "%s" : "%d", format);
		PUSH(cx, values, value);
	}
	fputs(print->print->adds_newline ? "\n" : "", format);
	fclose(format);
	print->operands = values;
	return arena_adopt(cx, text);
}

void finish_print(struct compilation *cx, struct expr *print)
{
	if (print->operands.count == 1 && operand(print, 0)->kind == EXPR_HISTOGRAM)
		print->text = NULL;
	else
		print->text = print->print->is_formatted ? print->print->text :
							   derive_format(cx, print);
}
