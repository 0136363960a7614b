/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The primitives behind backtraces and the names of addresses in the kernel. */
#ifndef TAPLINE_KERNEL_BUILTINS_STACKS_H
#define TAPLINE_KERNEL_BUILTINS_STACKS_H

#include "runtime/kernel/core/primitives.h"

#ifndef TL_HEADERLESS
/*
 * Unwinds into the frames of the CPU's state, and returns how many there are. A probe that
 * interrupted a process's own code has none. @most is not 0.
 */
u32 tl_take_frames(struct tl_context *c, u32 most);
/*
 * Returns "NAME+OFFSET/SIZE", with " [MODULE]" after it in a module, or else the address as a
 * number. The text is in the CPU's state.
 */
char *tl_look_up_symbol(struct tl_context *c, u64 address);
/* Parses an address and moves *@list past it. Returns false at the end of the list. */
bool tl_next_address(const char **list, u64 *address);
/* These build and print one line of a backtrace. Printing adds the newline. */
struct tl_sink tl_line_open(struct tl_context *c);
void tl_line_print(struct tl_context *c, struct tl_sink *sink);
#endif

#endif
