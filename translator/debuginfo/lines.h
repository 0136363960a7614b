/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where the lines of a function start, in one copy of its code. */
#ifndef TAPLINE_DEBUGINFO_LINES_H
#define TAPLINE_DEBUGINFO_LINES_H

#include "translator/debuginfo/index.h"

struct line_start {
	uint32_t line;
	uint64_t address;
	size_t position; /* among the statements of its copy, in the order of the code */
};

typedef VECTOR(struct line_start) line_list;

/*
 * In order of line. Lines of other functions inlined here are left out. Lines may share an address,
 * and a line whose first statement the compiler has duplicated has several.
 */
line_list find_lines(struct compilation *cx, struct image *image,
		     const struct indexed_function *function, const struct indexed_copy *copy);

/* The same for the copy whose die_reference() is @die. */
line_list lines_of_copy(struct compilation *cx, struct image *image, uint64_t die);

#endif
