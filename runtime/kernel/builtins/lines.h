/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Maps kernel addresses to source lines, for a script that asks. shared/line_table.h has the
 * format.
 */
#ifndef TAPLINE_KERNEL_BUILTINS_LINES_H
#define TAPLINE_KERNEL_BUILTINS_LINES_H

#include "runtime/abi/constants.h"
#include "runtime/kernel/core/text.h"

struct tl_line_table {
	const u8 *table;
	u32 object;
	s64 start; /* from the object's anchor */
};

/* Defines @name as the bytes of a file in the build folder. */
#define TL_INCLUDE_FILE(name, file)                                         \
	__asm__(".pushsection .rodata\n.balign 4\n.globl " #name "\n" #name \
		": .incbin \"" TL_BUILD_FOLDER "/" file "\"\n.popsection"); \
	extern const u8 name[]

/*
 * Each array ends with an entry that has no table. tl_inline_tables leads to struct
 * tl_inline_table.
 */
extern const struct tl_line_table tl_line_tables[], tl_inline_tables[];

struct tl_sink;

/*
 * Adds @prefix and the @parts of the line at @distance in @table. If there is no such line, it adds
 * nothing and returns false.
 */
bool tl_put_source_line(struct tl_sink *sink, const u8 *table, u64 distance, const char *prefix,
			u32 parts);

#endif
