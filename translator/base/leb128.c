// SPDX-License-Identifier: GPL-2.0-or-later
/* Appends bytes and LEB128 numbers to a list. */
#include "translator/base/leb128.h"

#include "common/leb128.h"

void put_byte(struct compilation *cx, byte_list *bytes, unsigned int byte)
{
	PUSH(cx, *bytes, (uint8_t)byte);
}

void put_bytes(struct compilation *cx, byte_list *bytes, const void *from, size_t count)
{
	for (size_t i = 0; i < count; i++)
		put_byte(cx, bytes, ((const uint8_t *)from)[i]);
}

void put_leb128(struct compilation *cx, byte_list *bytes, int64_t number)
{
	uint8_t encoded[LONGEST_LEB128];

	put_bytes(cx, bytes, encoded, encode_leb128(encoded, number));
}
