/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The primitives behind backtraces and the names of addresses in processes. See ../stacks.h. */
#ifndef TAPLINE_KERNEL_BUILTINS_USER_STACKS_H
#define TAPLINE_KERNEL_BUILTINS_USER_STACKS_H

#include "runtime/kernel/builtins/stacks.h"

/* Where the current thread is in its program, or 0. */
s64 tl_user_address(const struct tl_context *c);
s64 tl_user_stack_frame(struct tl_context *c, s64 level);
/* Unless it has @most frames, one that does not reach the outermost ends in "... ". */
struct tl_string tl_user_backtrace(struct tl_context *c, char *buffer, s64 most);
void tl_print_user_backtrace(struct tl_context *c, s64 naming);

tl_inline void tl_print_user_lines(struct tl_context *c)
{
	tl_print_user_backtrace(c, TL_NAMING_FRAME_WITH_LINE);
}

struct tl_string tl_name_user_address(struct tl_context *c, char *buffer, s64 address, s64 naming);
/* The symbol where the probe is. */
struct tl_string tl_name_user_place(struct tl_context *c, char *buffer);
struct tl_string tl_user_source_line(struct tl_context *c, char *buffer, s64 address, s64 parts);
struct tl_string tl_name_user_addresses(struct tl_context *c, char *buffer,
					struct tl_string addresses, s64 naming);
void tl_print_user_addresses(struct tl_context *c, struct tl_string addresses);

#ifndef TL_HEADERLESS
struct tl_file_address;
struct tl_sink;

/* A function with no name is known by where it starts, as in "gzip+0x4a30". */
void tl_put_user_function(struct tl_sink *sink, struct tl_file_address located);
#endif

#endif
