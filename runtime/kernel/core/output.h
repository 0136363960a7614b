/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Printing. A handler writes records of raw values, and the stager formats them. */
#ifndef TAPLINE_KERNEL_CORE_OUTPUT_H
#define TAPLINE_KERNEL_CORE_OUTPUT_H

#include "runtime/kernel/core/text.h"
#include "runtime/shared/format.h"

/*
 * Starts a record with @size bytes of values, and returns where they go. NULL means that the
 * record is lost, and has been counted. A handler that prints zeroes c->stamp as it starts.
 */
char *tl_record_open(struct tl_context *c, u32 type, size_t size);
void tl_record_close(struct tl_context *c, char *end);

tl_inline size_t tl_string_record_size(struct tl_string s)
{
	return sizeof(u64) + tl_padded_length(s.length);
}

tl_inline char *tl_put_number(char *to, s64 number)
{
	*(s64 *)to = number;
	return to + sizeof(number);
}

tl_inline char *tl_put_string(char *to, struct tl_string s)
{
	return tl_copy_words(tl_put_number(to, (s64)s.length), s);
}

/* Does what tl_put_string() does, for text that has no padding of its own. */
char *tl_put_unpadded(char *to, struct tl_string text);

/* Sends a record that holds one string. */
void tl_send_text(struct tl_context *c, u32 type, struct tl_string text);

/* Returns a sink that fills a string's @buffer, and drops what goes beyond the longest string. */
tl_inline struct tl_sink tl_string_sink(char *buffer)
{
	return (struct tl_sink){ .next = buffer, .end = buffer + tl_program.max_string };
}

/* Returns what @sink has written to @buffer, as a string. */
tl_inline struct tl_string tl_sink_string(char *buffer, const struct tl_sink *sink)
{
	return tl_terminate(buffer, (size_t)(sink->next - buffer));
}

tl_inline struct tl_value tl_number_value(s64 number)
{
	return (struct tl_value){ .number = number };
}

tl_inline struct tl_value tl_string_value(struct tl_string s)
{
	return (struct tl_value){ .length = s.length, .text = s.text };
}

void tl_print_histogram(struct tl_context *c, const struct tl_histogram *shape, const s64 *counts);

struct tl_string tl_sprint(char *buffer, const char *format, const struct tl_value *values);
struct tl_string tl_sprint_histogram(char *buffer, const struct tl_histogram *shape,
				     const s64 *counts);

#endif
