/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Putting bytes and numbers into text, for the runtime's own descriptions. */
#ifndef TAPLINE_KERNEL_ACCESS_QUOTING_H
#define TAPLINE_KERNEL_ACCESS_QUOTING_H

#include <linux/bitops.h>

#include "runtime/kernel/core/context.h"
#include "runtime/kernel/core/output.h"
#include "runtime/shared/format.h"

#define TL_UNTIL_NUL SIZE_MAX

void tl_sink_text(struct tl_sink *sink, const char *text);
void tl_sink_number(struct tl_sink *sink, const char *format, s64 number);
/* As it would be written in C, between two of @quote. */
void tl_sink_escaped(struct tl_sink *sink, u8 byte, char quote);
/*
 * The @length bytes at @address in quotes, with "..." after them if more than @shown or the sink's
 * room were there. False, with nothing added, if they cannot be read.
 */
bool tl_quote_memory(struct tl_context *c, struct tl_sink *sink, u64 address, bool user,
		     size_t length, size_t shown);
/* The same with no limit but the room, or else the address. */
void tl_sink_string_at(struct tl_context *c, struct tl_sink *sink, u64 address, bool user,
		       size_t length);

#endif
