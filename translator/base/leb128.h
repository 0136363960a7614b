/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Building the byte strings that the runtime reads. */
#ifndef TAPLINE_BASE_LEB128_H
#define TAPLINE_BASE_LEB128_H

#include "translator/base/compilation.h"

typedef VECTOR(uint8_t) byte_list;

void put_byte(struct compilation *cx, byte_list *bytes, unsigned int byte);
void put_bytes(struct compilation *cx, byte_list *bytes, const void *from, size_t count);
/* Signed. */
void put_leb128(struct compilation *cx, byte_list *bytes, int64_t number);

#endif
