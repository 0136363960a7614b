// SPDX-License-Identifier: GPL-2.0-or-later
/* printf as SystemTap has it, which is not quite C's: see testsuite/unit/format.c. */
#include "format.h"

static size_t sink_room(struct tl_sink *sink, size_t wanted)
{
	size_t room;

	if (sink->next == sink->end && sink->drain)
		sink->drain(sink);
	room = (size_t)(sink->end - sink->next);
	return room < wanted ? room : wanted;
}

void tl_sink_write(struct tl_sink *sink, const char *text, size_t length)
{
	size_t part;

	while (length && (part = sink_room(sink, length))) {
		memcpy(sink->next, text, part);
		sink->next += part;
		text += part;
		length -= part;
	}
}

void tl_sink_repeat(struct tl_sink *sink, char c, s64 count)
{
	size_t part;

	while (count > 0 && (part = sink_room(sink, (size_t)count))) {
		memset(sink->next, c, part);
		sink->next += part;
		count -= (s64)part;
	}
}

static unsigned int directive_flag(char c)
{
	switch (c) {
	case '-':
		return TL_FLAG_LEFT;
	case '0':
		return TL_FLAG_ZERO;
	case '+':
		return TL_FLAG_PLUS;
	case ' ':
		return TL_FLAG_SPACE;
	case '#':
		return TL_FLAG_ALTERNATE;
	default:
		return 0;
	}
}

static int limit_field(s64 size)
{
	return size > TL_MAX_FIELD ? TL_MAX_FIELD : (int)size;
}

static const char *parse_field(const char *text, int *size)
{
	for (*size = 0; *text >= '0' && *text <= '9'; text++)
		*size = limit_field(*size * 10 + (*text - '0'));
	return text;
}

const char *tl_parse_directive(const char *text, struct tl_directive *directive)
{
	*directive = (struct tl_directive){ .precision = -1 };
	while (directive_flag(*text))
		directive->flags |= directive_flag(*text++);
	if (*text == '*') {
		directive->flags |= TL_FLAG_WIDTH_VALUE;
		text++;
	} else {
		text = parse_field(text, &directive->width);
	}
	if (text[0] == '.' && text[1] == '*') {
		directive->flags |= TL_FLAG_PRECISION_VALUE;
		text += 2;
	} else if (*text == '.') {
		text = parse_field(text + 1, &directive->precision);
	}
	while (*text == 'l')
		text++;
	if (*text && strchr("dsuxXiopcbmM%", *text))
		directive->conversion = *text++;
	return text;
}

const char *tl_next_conversion(const char *format, struct tl_directive *directive)
{
	while ((format = strchr(format, '%'))) {
		format = tl_parse_directive(format + 1, directive);
		if (directive->conversion && directive->conversion != '%')
			break;
	}
	return format;
}

static void pad_before(struct tl_sink *sink, const struct tl_directive *directive, s64 length)
{
	if (!(directive->flags & TL_FLAG_LEFT))
		tl_sink_repeat(sink, ' ', directive->width - length);
}

static void pad_after(struct tl_sink *sink, const struct tl_directive *directive, s64 length)
{
	if (directive->flags & TL_FLAG_LEFT)
		tl_sink_repeat(sink, ' ', directive->width - length);
}

static void format_text(struct tl_sink *sink, const struct tl_directive *directive,
			const char *text, size_t length)
{
	pad_before(sink, directive, (s64)length);
	tl_sink_write(sink, text, length);
	pad_after(sink, directive, (s64)length);
}

static const char *integer_prefix(const struct tl_directive *directive, s64 value)
{
	bool alternate = directive->flags & TL_FLAG_ALTERNATE;

	switch (directive->conversion) {
	case 'd':
	case 'i':
		if (value < 0)
			return "-";
		if (directive->flags & TL_FLAG_PLUS)
			return "+";
		return directive->flags & TL_FLAG_SPACE ? " " : "";
	case 'p':
		return "0x";
	case 'x':
		return alternate ? "0x" : "";
	case 'X':
		return alternate ? "0X" : "";
	case 'o':
		return alternate ? "0" : "";
	default:
		return "";
	}
}

/* Fills backwards from @end, and returns the first digit. */
static char *integer_digits(char *end, char conversion, u64 value)
{
	const char *symbols = conversion == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
	unsigned int bits = conversion == 'o' ? 3 : 4;

	if (conversion == 'd' || conversion == 'i' || conversion == 'u') {
		do {
			*--end = symbols[value % 10];
			value /= 10;
		} while (value);
	} else {
		do {
			*--end = symbols[value & ((1U << bits) - 1)];
			value >>= bits;
		} while (value);
	}
	return end;
}

static bool pads_with_zeros(const struct tl_directive *directive)
{
	/* SystemTap lets any other flag cancel '0'. */
	return (directive->flags & ~(TL_FLAG_WIDTH_VALUE | TL_FLAG_PRECISION_VALUE)) ==
	       TL_FLAG_ZERO;
}

static void format_integer(struct tl_sink *sink, const struct tl_directive *directive, s64 value)
{
	char buffer[24];
	char *end = buffer + sizeof(buffer);
	const char *prefix = integer_prefix(directive, value);
	const char *first = integer_digits(end, directive->conversion,
					   *prefix == '-' ? -(u64)value : (u64)value);
	s64 prefix_length = (s64)strlen(prefix);
	s64 length = prefix_length + (end - first);
	s64 zeros = directive->precision - (end - first);

	if (zeros < 0)
		zeros = 0;
	if (pads_with_zeros(directive) && length + zeros < directive->width)
		zeros = directive->width - length;
	pad_before(sink, directive, length + zeros);
	tl_sink_write(sink, prefix, (size_t)prefix_length);
	tl_sink_repeat(sink, '0', zeros);
	tl_sink_write(sink, first, (size_t)(end - first));
	pad_after(sink, directive, length + zeros);
}

size_t tl_escape_byte(char escape[TL_LONGEST_ESCAPE], u8 byte, char quote)
{
	static const char special[] = "\a\b\f\n\r\t\v\\", letters[] = "abfnrtv\\";
	const char *found = (byte && byte < ' ') || byte == '\\' ? strchr(special, byte) : NULL;

	escape[0] = '\\';
	if (found || byte == (u8)quote) {
		escape[1] = (char)(found ? letters[found - special] : quote);
		return 2;
	}
	if (byte >= ' ' && byte <= '~') {
		escape[0] = (char)byte;
		return 1;
	}
	for (int i = 1; i < TL_LONGEST_ESCAPE; i++)
		escape[i] = (char)('0' + (byte >> 3 * (TL_LONGEST_ESCAPE - 1 - i) & 7));
	return TL_LONGEST_ESCAPE;
}

static void format_character(struct tl_sink *sink, const struct tl_directive *directive, u8 c)
{
	char text[TL_LONGEST_ESCAPE] = { (char)c };
	size_t length = directive->flags & TL_FLAG_ALTERNATE ? tl_escape_byte(text, c, '\'') : 1;

	format_text(sink, directive, text, length);
}

static void format_binary(struct tl_sink *sink, const struct tl_directive *directive, s64 value)
{
	int size = directive->precision > 0 ? directive->precision : directive->width;

	if (size != 1 && size != 2 && size != 4)
		size = sizeof(value);
	if (!(directive->flags & TL_FLAG_LEFT))
		tl_sink_repeat(sink, '\0', directive->width - size);
	tl_sink_write(sink, (const char *)&value, (size_t)size);
	if (directive->flags & TL_FLAG_LEFT)
		tl_sink_repeat(sink, '\0', directive->width - size);
}

static void format_hex_dump(struct tl_sink *sink, const struct tl_directive *directive,
			    const struct tl_value *bytes)
{
	pad_before(sink, directive, 2 * (s64)bytes->length);
	for (size_t i = 0; i < bytes->length; i++) {
		char pair[2] = { '0', '0' };

		integer_digits(pair + 2, 'x', (u8)bytes->text[i]);
		tl_sink_write(sink, pair, 2);
	}
	pad_after(sink, directive, 2 * (s64)bytes->length);
}

static void format_value(struct tl_sink *sink, const struct tl_directive *directive,
			 const struct tl_value *value)
{
	size_t length = value->length;

	switch (directive->conversion) {
	case 's':
		if (directive->precision >= 0 && length > (size_t)directive->precision)
			length = (size_t)directive->precision;
		format_text(sink, directive, value->text, length);
		break;
	case 'm':
		format_text(sink, directive, value->text, length);
		break;
	case 'M':
		format_hex_dump(sink, directive, value);
		break;
	case 'c':
		format_character(sink, directive, (u8)value->number);
		break;
	case 'b':
		format_binary(sink, directive, value->number);
		break;
	default:
		format_integer(sink, directive, value->number);
	}
}

void tl_format(struct tl_sink *sink, const char *format, const struct tl_value *values)
{
	for (;;) {
		const char *literal = format;
		struct tl_directive directive;

		while (*format && *format != '%')
			format++;
		tl_sink_write(sink, literal, (size_t)(format - literal));
		if (!*format)
			return;
		format = tl_parse_directive(format + 1, &directive);
		if (!directive.conversion || directive.conversion == '%') {
			tl_sink_write(sink, "%", 1);
			continue;
		}
		if (directive.flags & TL_FLAG_WIDTH_VALUE) {
			directive.width = values->number < 0 ? 0 : limit_field(values->number);
			values++;
		}
		if (directive.flags & TL_FLAG_PRECISION_VALUE) {
			directive.precision = values->number < 0 ? 0 : limit_field(values->number);
			values++;
		}
		format_value(sink, &directive, values++);
	}
}
