/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Tables from addresses to the source, for a module to carry. Making one of the kernel's takes
 * seconds, so the cache keeps it.
 */
#ifndef TAPLINE_DEBUGINFO_CODE_LINE_TABLE_H
#define TAPLINE_DEBUGINFO_CODE_LINE_TABLE_H

#include "translator/debuginfo/elf/image.h"

enum source_table {
	TABLE_OF_LINES, /* see runtime/shared/line_table.h */
	TABLE_OF_INLINES, /* see runtime/abi/report_abi.h */
};

struct line_table {
	enum source_table kind;
	const char *bytes; /* NULL if it would be empty */
	size_t size;
	uint64_t start; /* of the code */
	const char *file; /* a name for it in the build folder, made of its digest */
};

/* For the code of @image from @start up to @end. */
struct line_table make_line_table(struct compilation *cx, struct image *image,
				  enum source_table kind, uint64_t start, uint64_t end);
/* For all the text of vmlinux. */
struct line_table kernel_line_table(struct compilation *cx, struct image *kernel);
struct line_table kernel_inline_table(struct compilation *cx, struct image *kernel);

#endif
