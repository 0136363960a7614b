/* SPDX-License-Identifier: GPL-2.0-or-later */
/* References to code that its bytes do not show. */
#ifndef TAPLINE_DEBUGINFO_CODE_REFERENCES_H
#define TAPLINE_DEBUGINFO_CODE_REFERENCES_H

#include "translator/debuginfo/elf/image.h"

/* Far more than any kernel has, so that a damaged file cannot exhaust memory. */
#define LARGEST_TABLE_BYTES (16 << 20)

struct reference {
	uint64_t from, to;
	bool is_branch; /* or else it takes an address */
};

typedef VECTOR(struct reference) reference_list;

/* The table between two of the kernel's symbols, or nothing. @count gets its items. */
void *read_table(struct compilation *cx, struct image *image, const char *start, const char *stop,
		 size_t item_size, size_t *count);

/* The relocations of a module's code, of which libdw applies only the absolute ones. */
reference_list list_relocated_references(struct compilation *cx, struct image *image);

/* The no-ops of a kernel or a module that a static key can turn into jumps, and the reverse. */
reference_list list_jump_labels(struct compilation *cx, struct image *image);

#endif
