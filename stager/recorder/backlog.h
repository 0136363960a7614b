/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The newest text of a stream, in a ring. Whole lines make way for more, and are counted. */
#ifndef TAPLINE_STAGER_RECORDER_BACKLOG_H
#define TAPLINE_STAGER_RECORDER_BACKLOG_H

#include "common/base.h"

struct backlog {
	char *ring;
	size_t capacity, start, size;
	uint64_t dropped_lines;
};

void backlog_init(struct backlog *backlog, size_t capacity);
void backlog_deinit(struct backlog *backlog);

/* @size is at most the capacity. */
void backlog_add(struct backlog *backlog, const char *text, size_t size);

/* Copies up to @most of the oldest bytes, and returns how many. It cuts a line only if it must. */
size_t backlog_peek(const struct backlog *backlog, char *to, size_t most);
void backlog_consume(struct backlog *backlog, size_t size);

static inline size_t backlog_room(const struct backlog *backlog)
{
	return backlog->capacity - backlog->size;
}

#endif
