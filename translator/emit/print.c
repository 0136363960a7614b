// SPDX-License-Identifier: GPL-2.0-or-later
/* The print family: records for the stager, or strings made in the kernel. */
#include "runtime/shared/format.h"
#include "translator/emit/emitter.h"

struct print_values {
	size_t count;
	const char *codes[TL_MAX_FORMAT_VALUES];
	enum type types[TL_MAX_FORMAT_VALUES];
};

void note_record_size(struct emitter *emitter, size_t payload)
{
	if (sizeof(struct tl_record) + payload > emitter->largest_record)
		emitter->largest_record = sizeof(struct tl_record) + payload;
}

/* Replaces the address of each %m with the bytes there. */
static void read_memory_values(struct emitter *emitter, const struct expr *print,
			       struct print_values *values)
{
	const char *format = print->text;
	struct tl_directive directive;

	for (size_t i = 0; (format = tl_next_conversion(format, &directive)); i++) {
		const char *length;

		i += !!(directive.flags & TL_FLAG_WIDTH_VALUE) +
		     !!(directive.flags & TL_FLAG_PRECISION_VALUE);
		if (directive.conversion != 'm' && directive.conversion != 'M')
			continue;
		length = directive.flags & TL_FLAG_PRECISION_VALUE ?
				 values->codes[i - 1] :
				 c_number(emitter,
					  directive.precision < 0 ? 1 : directive.precision);
		values->codes[i] = emit_temporary(emitter, c_type(TYPE_STRING),
						  "tl_read_bytes(c, %s, %s, %s, %d)",
						  string_buffer(emitter), values->codes[i], length,
						  !!(directive.flags & TL_FLAG_ALTERNATE));
		values->types[i] = TYPE_STRING;
		emit_check(emitter, print->span);
	}
}

static const char *emit_sprint(struct emitter *emitter, const char *format,
			       const struct print_values *values, const char *buffer)
{
	const char *array =
		emit_temporary(emitter, "struct tl_value *", "(void *)(%s)",
			       frame_room(emitter, values->count * sizeof(struct tl_value)));

	for (size_t i = 0; i < values->count; i++)
		emit_line(emitter, "%s[%zu] = %s;", array, i,
			  c_value(emitter, values->types[i], values->codes[i]));
	return emit_temporary(emitter, c_type(TYPE_STRING), "tl_sprint(%s, %s, %s)", buffer,
			      c_string(emitter, format), array);
}

static void emit_record(struct emitter *emitter, const char *format,
			const struct print_values *values)
{
	const char *size = "0", *record;
	size_t largest = 0;

	for (size_t i = 0; i < values->count; i++) {
		bool is_string = values->types[i] == TYPE_STRING;

		size = is_string ? arena_printf(emitter->cx, "%s + tl_string_record_size(%s)", size,
						values->codes[i]) :
				   arena_printf(emitter->cx, "%s + 8", size);
		largest += sizeof(s64) + (is_string ? tl_padded_length(max_string(emitter)) : 0);
	}
	note_record_size(emitter, largest);
	record = emit_temporary(emitter, "char *", "tl_record_open(c, TL_RECORD_FORMAT + %zu, %s)",
				string_set_add(emitter->cx, &emitter->formats, format), size);
	emit_open(emitter, "if (%s)", record);
	for (size_t i = 0; i < values->count; i++)
		emit_line(emitter, "%s = tl_put_%s(%s, %s);", record,
			  values->types[i] == TYPE_STRING ? "string" : "number", record,
			  values->codes[i]);
	emit_line(emitter, "tl_record_close(c, %s);", record);
	emit_close(emitter);
}

static const char *emit_histogram(struct emitter *emitter, const struct expr *histogram,
				  const char *buffer)
{
	const struct variable *stat = operand(histogram, 0)->variable;
	const char *counts = emit_histogram_counts(emitter, histogram);

	if (buffer)
		return emit_temporary(emitter, c_type(TYPE_STRING),
				      "tl_sprint_histogram(%s, &%s_shape, %s)", buffer,
				      global_name(emitter, stat), counts);
	note_record_size(emitter, sizeof(stat->histogram) + stat->histogram.buckets * sizeof(s64));
	emit_line(emitter, "tl_print_histogram(c, &%s_shape, %s);", global_name(emitter, stat),
		  counts);
	return "0";
}

struct value emit_print(struct emitter *emitter, const struct expr *print, const char *buffer)
{
	struct print_values *values = NEW(emitter->cx, struct print_values);
	const struct value *operands;

	if (print->print->returns_string && !buffer)
		buffer = string_buffer(emitter);
	if (!print->text)
		return (struct value){ .code = emit_histogram(emitter, operand(print, 0), buffer) };
	operands = emit_operands(emitter, print, NULL);
	for (; values->count < print->operands.count; values->count++) {
		values->codes[values->count] = operands[values->count].code;
		values->types[values->count] = operand(print, values->count)->type;
	}
	read_memory_values(emitter, print, values);
	if (print->print->returns_string)
		return (struct value){ .code = emit_sprint(emitter, print->text, values, buffer) };
	emit_record(emitter, print->text, values);
	return (struct value){ .code = "0" };
}
