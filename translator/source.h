/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Script text, and places in it. */
#ifndef TAPLINE_SOURCE_H
#define TAPLINE_SOURCE_H

#include "translator/compilation.h"

struct source {
	const char *name;
	const char *text;
	size_t length;
	bool is_library;
	VECTOR(uint32_t) line_starts;
};

/* Bytes from start up to end. */
struct span {
	const struct source *source;
	uint32_t start, end;
};

/* @text must outlive the compilation. */
struct source *source_create(struct compilation *cx, const char *name, const char *text,
			     size_t length);

/* NULL, with errno set, if the file cannot be read. */
struct source *source_read(struct compilation *cx, const char *path);

/* From the start of @first to the end of @last; just @first if a macro has come between them. */
struct span span_join(struct span first, struct span last);

/* FILE:LINE:COLUMN, counting characters from 1. */
void span_print_position(FILE *out, struct span span);

/* Two lines: the source, and an underline. */
void span_print_excerpt(FILE *out, struct span span);

#endif
