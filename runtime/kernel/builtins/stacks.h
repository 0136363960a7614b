/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The primitives behind backtraces and the names of addresses in the kernel. */
#ifndef TAPLINE_KERNEL_BUILTINS_STACKS_H
#define TAPLINE_KERNEL_BUILTINS_STACKS_H

#include "runtime/kernel/core/text.h"

/* How to name an address. One without a symbol is in hexadecimal, but has no module. */
enum tl_naming {
	TL_NAMING_SYMBOL, /* vfs_read */
	TL_NAMING_MODULE, /* kernel */
	TL_NAMING_FULL, /* vfs_read+0x5/0x310 [kernel] */
	TL_NAMING_BRIEF, /* vfs_read+0x5 [kernel] */
	TL_NAMING_FRAME, /* a space, the address, " : " and the full name */
	/* These two are for processes only. */
	TL_NAMING_OFFSET, /* main+0x5 */
	TL_NAMING_FRAME_WITH_LINE,
};

/* Frame 0 is where the probe is. A level beyond the last sets a fault. */
s64 tl_stack_frame(struct tl_context *c, s64 level);
/* Each address with a space after it, as many as fit. */
struct tl_string tl_backtrace(struct tl_context *c, char *buffer, s64 most);
void tl_print_backtrace(struct tl_context *c);

struct tl_string tl_name_address(struct tl_context *c, char *buffer, s64 address, s64 naming);
/* These make a line of each address in a backtrace. */
struct tl_string tl_name_addresses(struct tl_context *c, char *buffer, struct tl_string addresses,
				   s64 naming);
void tl_print_addresses(struct tl_context *c, struct tl_string addresses);

#ifndef TL_HEADERLESS
/*
 * Into the cpu_state's frames. A probe that interrupted a process's own code has none. @most is not
 * 0.
 */
u32 tl_take_frames(struct tl_context *c, u32 most);
/*
 * Into the cpu_state's symbol: "NAME+OFFSET/SIZE", with " [MODULE]" after it in a module; or else
 * the number.
 */
char *tl_look_up_symbol(struct tl_context *c, u64 address);
/* Moves *@list past it. False at the end of the list. */
bool tl_next_address(const char **list, u64 *address);
/* For a line of a backtrace. Printing it adds the newline. */
struct tl_sink tl_line_open(struct tl_context *c);
void tl_line_print(struct tl_context *c, struct tl_sink *sink);
#endif

#endif
