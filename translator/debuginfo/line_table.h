/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The tables of runtime/tables/lines.h. Making the kernel's takes seconds, so the cache keeps it.
 */
#ifndef TAPLINE_DEBUGINFO_LINE_TABLE_H
#define TAPLINE_DEBUGINFO_LINE_TABLE_H

#include "translator/debuginfo/image.h"

struct line_table {
	const char *bytes; /* NULL if there are no lines */
	size_t size;
	uint64_t start; /* of the code */
	const char *file; /* a name for it in the build folder, made of its digest */
};

/* For the code of @image, which has DWARF, from @start up to @end. */
struct line_table make_line_table(struct compilation *cx, struct image *image, uint64_t start,
				  uint64_t end);
/* For all the text of vmlinux. */
struct line_table kernel_line_table(struct compilation *cx, struct image *kernel);

#endif
