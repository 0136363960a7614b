// SPDX-License-Identifier: GPL-2.0-or-later
/* Allocation that cannot fail, text helpers, and the programs' own messages. */
#include "common/base.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <time.h>

#include "common/color.h"

bool is_word_byte(char byte)
{
	return isalnum((unsigned char)byte) || byte == '_';
}

bool is_word(const char *text)
{
	const char *end = text;

	while (is_word_byte(*end))
		end++;
	return end > text && !*end;
}

bool is_identifier(const char *text)
{
	return is_word(text) && !isdigit((unsigned char)*text);
}

char *text_vprintf(const char *format, va_list args)
{
	char *text;

	if (vasprintf(&text, format, args) < 0)
		xmalloc_failed(BUFSIZ);
	return text;
}

char *text_printf(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = text_vprintf(format, args);
	va_end(args);
	return text;
}

FILE *open_text(char **text, size_t *size)
{
	FILE *stream = open_memstream(text, size);

	if (!stream)
		xmalloc_failed(BUFSIZ);
	return stream;
}

void add_word(char ***words, const char *format, ...)
{
	size_t count = (size_t)countargv(*words);
	va_list args;

	*words = xrealloc(*words, (count + 2) * sizeof(**words));
	va_start(args, format);
	(*words)[count] = text_vprintf(format, args);
	va_end(args);
	(*words)[count + 1] = NULL;
}

char *to_hex(const void *bytes, size_t size)
{
	char *text = xcalloc(2 * size + 1, 1);

	for (size_t i = 0; i < size; i++)
		snprintf(text + 2 * i, 3, "%02x", ((const uint8_t *)bytes)[i]);
	return text;
}

bool parse_integer(const char *text, int64_t lowest, int64_t highest, int64_t *value)
{
	char *end;

	errno = 0;
	*value = strtoll(text, &end, 0);
	return end != text && !*end && !errno && *value >= lowest && *value <= highest;
}

double monotonic_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* One write a line, so that two programs' lines cannot mix. Nothing may change errno before %m. */
static void report_line(const char *program, enum color color, const char *label,
			const char *format, va_list args)
{
	int saved_errno = errno;
	char text[2 * PATH_MAX];

	vsnprintf(text, sizeof(text), format, args);
	fprintf(stderr, "%s%s%s%s%s%s\n", program, *program ? ": " : "", color_on(color), label,
		color_off(color), text);
	errno = saved_errno;
}

#define DEFINE_REPORT(name, program, color, label)                \
	void name(const char *format, ...)                        \
	{                                                         \
		va_list args;                                     \
                                                                  \
		va_start(args, format);                           \
		report_line(program, color, label, format, args); \
		va_end(args);                                     \
	}

DEFINE_REPORT(report_error, program_invocation_short_name, COLOR_ERROR, "error: ")
DEFINE_REPORT(report_warning, program_invocation_short_name, COLOR_WARNING, "warning: ")
DEFINE_REPORT(report_progress, program_invocation_short_name, COLOR_NONE, "")
DEFINE_REPORT(report_hint, "", COLOR_NONE, "  hint: ")
