// SPDX-License-Identifier: GPL-2.0-or-later
/* A ring buffer of text that drops its oldest lines. */
#include "stager/recorder/backlog.h"

void backlog_init(struct backlog *backlog, size_t capacity)
{
	*backlog = (struct backlog){ .ring = xmalloc(capacity), .capacity = capacity };
}

void backlog_deinit(struct backlog *backlog)
{
	free(backlog->ring);
}

void backlog_consume(struct backlog *backlog, size_t size)
{
	backlog->size -= size;
	/* Starting afresh leaves the pages of a ring that is read promptly untouched. */
	backlog->start = backlog->size ? (backlog->start + size) % backlog->capacity : 0;
}

/* Returns how much of the text comes before the ring's end. */
static size_t first_part(const struct backlog *backlog)
{
	return MIN(backlog->size, backlog->capacity - backlog->start);
}

static void drop_line(struct backlog *backlog)
{
	const char *newline = NULL;

	while (!newline && backlog->size) {
		const char *oldest = backlog->ring + backlog->start;

		newline = memchr(oldest, '\n', first_part(backlog));
		backlog_consume(backlog,
				newline ? (size_t)(newline + 1 - oldest) : first_part(backlog));
	}
	backlog->dropped_lines++;
}

void backlog_add(struct backlog *backlog, const char *text, size_t size)
{
	size_t end, before_wrap;

	while (backlog_room(backlog) < size)
		drop_line(backlog);
	end = (backlog->start + backlog->size) % backlog->capacity;
	before_wrap = MIN(size, backlog->capacity - end);
	memcpy(backlog->ring + end, text, before_wrap);
	memcpy(backlog->ring, text + before_wrap, size - before_wrap);
	backlog->size += size;
}

size_t backlog_peek(const struct backlog *backlog, char *to, size_t most)
{
	size_t size = MIN(most, backlog->size), before_wrap = MIN(size, first_part(backlog));
	const char *newline;

	memcpy(to, backlog->ring + backlog->start, before_wrap);
	memcpy(to + before_wrap, backlog->ring, size - before_wrap);
	newline = memrchr(to, '\n', size);
	return newline ? (size_t)(newline + 1 - to) : size;
}
