/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * From addresses to source lines. A table covers one piece of code:
 *
 *   u32 count | count blocks, in order of address | the files' names, each with its NUL | rows
 *
 * A row holds until the next. It is three numbers in signed LEB128, each the change from the row
 * before in its block, or from 0: its distance from the table's start, its line, and where its
 * file's name is in the table. Line 0 stands for no line.
 */
#ifndef TAPLINE_SHARED_LINE_TABLE_H
#define TAPLINE_SHARED_LINE_TABLE_H

#include "runtime/abi/types.h"

#define TL_ROWS_PER_LINE_BLOCK 64

struct tl_line_block {
	u32 distance; /* of its first row */
	u32 rows; /* where they are in the table; the last block only marks their end */
};

/* Reads a signed number, and moves *@next past it. */
static inline s64 tl_read_leb128(const u8 **next)
{
	unsigned int bits = 0;
	u64 number = 0;

	do {
		number |= (u64)(**next & 0x7f) << bits;
		bits += 7;
	} while (*(*next)++ & 0x80);
	return bits < 64 ? (s64)(number << (64 - bits)) >> (64 - bits) : (s64)number;
}

#endif
