// SPDX-License-Identifier: GPL-2.0-or-later
/* Turns a handler's printing into records, or into strings. */
#include <linux/ktime.h>

#include "runtime/kernel/core/cpu_state.h"
#include "runtime/kernel/core/output.h"
#include "runtime/kernel/core/thread.h"
#include "runtime/shared/format.h"

/* This value of c->stamp says that a record of this run was dropped, so the rest are too. */
#define STAMP_DROPPING U64_MAX

/*
 * A run starts to print only while a whole sub-buffer is free, so its output is lost whole or not
 * at all, unless it is larger than that.
 */
static void *reserve_in_probe(struct tl_context *c, size_t size)
{
	struct tl_stream *stream = &tl_cpu_state_of(c)->stream;

	if (!c->stamp) {
		if (!stream->has_headroom && !tl_stream_check_headroom(stream))
			return NULL;
		c->stamp = ktime_get_mono_fast_ns();
	} else if (c->stamp == STAMP_DROPPING) {
		return NULL;
	}
	return tl_stream_reserve(stream, size);
}

static noinline char *open_anywhere(struct tl_context *c, u32 type, size_t size)
{
	struct tl_record *record = tl_is_thread(c) ? tl_thread_reserve_output(c, size) :
						     reserve_in_probe(c, size);

	if (record) {
		*record = (struct tl_record){ .stamp = c->stamp, .size = size, .type = type };
		return (char *)(record + 1);
	}
	tl_count_loss(c, tl_is_thread(c) ? TL_LOST_THREAD_OUTPUT : TL_LOST_OUTPUT, 1);
	if (!tl_is_thread(c))
		c->stamp = STAMP_DROPPING;
	return NULL;
}

/* The thread's stream never has headroom, and a probe's has none while it is dropping. */
char *tl_record_open(struct tl_context *c, u32 type, size_t size)
{
	struct tl_stream *stream = &tl_cpu_state_of(c)->stream;
	struct tl_record *record = (struct tl_record *)stream->cursor;

	size += sizeof(*record);
	if (unlikely(!stream->has_headroom || stream->cursor + size >= stream->limit))
		return open_anywhere(c, type, size);
	record->size = size;
	record->type = type;
	if (likely(!c->stamp))
		c->stamp = ktime_get_mono_fast_ns();
	record->stamp = c->stamp;
	return (char *)(record + 1);
}

void tl_record_close(struct tl_context *c, char *end)
{
	if (unlikely(tl_is_thread(c)))
		tl_thread_commit_output(end);
	else
		tl_stream_commit(&tl_cpu_state_of(c)->stream, end);
}

void tl_print_histogram(struct tl_context *c, const struct tl_histogram *shape, const s64 *counts)
{
	size_t size = shape->buckets * sizeof(*counts);
	char *to = tl_record_open(c, TL_RECORD_HISTOGRAM, sizeof(*shape) + size);

	if (!to)
		return;
	memcpy(to, shape, sizeof(*shape));
	memcpy(to + sizeof(*shape), counts, size);
	tl_record_close(c, to + sizeof(*shape) + size);
}

/* %c and %b can write a NUL, where the string then ends. */
static struct tl_string string_up_to_nul(char *buffer, const struct tl_sink *sink)
{
	return tl_terminate(buffer, strnlen(buffer, sink->next - buffer));
}

struct tl_string tl_sprint(char *buffer, const char *format, const struct tl_value *values)
{
	struct tl_sink sink = tl_string_sink(buffer);

	tl_format(&sink, format, values);
	return string_up_to_nul(buffer, &sink);
}

struct tl_string tl_sprint_histogram(char *buffer, const struct tl_histogram *shape,
				     const s64 *counts)
{
	struct tl_sink sink = tl_string_sink(buffer);

	tl_format_histogram(&sink, shape, counts);
	return string_up_to_nul(buffer, &sink);
}

void tl_send_text(struct tl_context *c, u32 type, struct tl_string text)
{
	char *to = tl_record_open(c, type, tl_string_record_size(text));

	if (to)
		tl_record_close(c, tl_put_string(to, text));
}

char *tl_put_unpadded(char *to, struct tl_string text)
{
	size_t size = tl_padded_length(text.length);

	to = tl_put_number(to, text.length);
	memcpy_and_pad(to, size, text.text, text.length, 0);
	return to + size;
}
