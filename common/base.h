/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What every userspace file uses: allocation that cannot fail, scope cleanup, and messages. */
#ifndef TAPLINE_COMMON_BASE_H
#define TAPLINE_COMMON_BASE_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/libiberty.h>

#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))

static inline void cleanup_free(void *variable)
{
	free(*(void **)variable);
}

static inline void cleanup_close(const int *fd)
{
	if (*fd >= 0)
		close(*fd);
}

static inline void cleanup_words(char ***words)
{
	freeargv(*words);
}

#define AUTO_FREE __attribute__((cleanup(cleanup_free)))
#define AUTO_CLOSE __attribute__((cleanup(cleanup_close)))
#define AUTO_WORDS __attribute__((cleanup(cleanup_words)))

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* For an array from malloc(), which starts as NULL. Its room doubles, so none need be recorded. */
#define APPEND(items, count, item)                                                       \
	do {                                                                             \
		if (!((count) & ((count)-1)))                                            \
			(items) = xrealloc(items, 2 * sizeof(*(items)) * ((count) + 1)); \
		(items)[count] = (item);                                                 \
		(count)++;                                                               \
	} while (0)

static inline bool streq(const char *a, const char *b)
{
	return strcmp(a, b) == 0;
}

static inline bool starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool ends_with(const char *text, const char *suffix)
{
	size_t length = strlen(text), tail = strlen(suffix);

	return length >= tail && streq(text + length - tail, suffix);
}

/* A letter, a digit or an underscore. */
bool is_word_byte(char byte);

/* One or more of those. An identifier does not start with a digit. */
bool is_word(const char *text);
bool is_identifier(const char *text);

/* The caller frees the result. libiberty's own misread %zu and %jd, and crash. */
#pragma GCC poison xasprintf xvasprintf
PRINTF_LIKE(1) __attribute__((returns_nonnull)) char *text_printf(const char *format, ...);
__attribute__((returns_nonnull)) char *text_vprintf(const char *format, va_list args);

/* A stream that writes to memory. *text is valid, and the caller's to free, after fclose(). */
FILE *open_text(char **text, size_t *size);

/* Appends a formatted word to a NULL-terminated list, which may start as NULL. */
PRINTF_LIKE(2) void add_word(char ***words, const char *format, ...);

char *to_hex(const void *bytes, size_t size);

/* Accepts only a whole decimal, octal or hexadecimal number within the range. */
bool parse_integer(const char *text, int64_t lowest, int64_t highest, int64_t *value);

double monotonic_seconds(void);

/* These go to stderr. Formats may use %m. Whoever finds a failure reports it, once. */
PRINTF_LIKE(1) void report_error(const char *format, ...);
PRINTF_LIKE(1) void report_warning(const char *format, ...);
PRINTF_LIKE(1) void report_progress(const char *format, ...);
PRINTF_LIKE(1) void report_hint(const char *format, ...);

#endif
