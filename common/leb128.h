/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Numbers in as few bytes as they need, for the tables that the runtime reads. */
#ifndef TAPLINE_COMMON_LEB128_H
#define TAPLINE_COMMON_LEB128_H

#include "common/base.h"

#define LONGEST_LEB128 10

/* Signed. Returns how many bytes it took. */
static inline size_t encode_leb128(uint8_t bytes[LONGEST_LEB128], int64_t number)
{
	size_t count = 0;

	for (; number < -64 || number > 63; number >>= 7)
		bytes[count++] = 0x80 | (number & 0x7f);
	bytes[count++] = number & 0x7f;
	return count;
}

#endif
