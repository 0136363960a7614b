/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The primitives of system call probes. In any other probe, they give 0 or "". */
#ifndef TAPLINE_KERNEL_BUILTINS_SYSCALLS_SYSCALLS_H
#define TAPLINE_KERNEL_BUILTINS_SYSCALLS_SYSCALLS_H

#include "runtime/kernel/access/widths.h"
#include "runtime/kernel/builtins/syscalls/kinds.h"
#include "runtime/kernel/core/primitives.h"

tl_inline bool tl_check_syscall(const struct tl_context *c, u64 slot)
{
	return tl_likely(c->site->flags & TL_SITE_SYSCALL && slot < TL_SYSCALL_SLOTS);
}

/* @slot is an argument's number, from 0, or an enum tl_syscall_slot. */
tl_inline s64 tl_syscall_value(struct tl_context *c, s64 slot, s64 width)
{
	return tl_check_syscall(c, slot) ? tl_widen(c->site, c->arguments[slot], width) : 0;
}

/* @field is TL_SYSCALL_NAME or TL_SYSCALL_KERNEL_NAME. */
tl_inline struct tl_string tl_syscall_name(struct tl_context *c, char *buffer, s64 field)
{
	return tl_check_syscall(c, 0) ? tl_site_text(c, buffer, field != TL_SYSCALL_NAME) :
					TL_EMPTY;
}

/* One argument or the result, decoded; and all the arguments. */
struct tl_string tl_syscall_text(struct tl_context *c, char *buffer, s64 slot);
struct tl_string tl_syscall_arguments(struct tl_context *c, char *buffer);
/* The string that an argument points to, without quotes; or else its address. */
struct tl_string tl_syscall_string(struct tl_context *c, char *buffer, s64 slot);
/* Part of the socket address that an argument points to: see enum tl_address_part. */
struct tl_string tl_syscall_address(struct tl_context *c, char *buffer, s64 slot, s64 part);

/* These are for any probe. @other stands for the argument that a kind depends on: see kinds.h. */
struct tl_string tl_text_of_kind(struct tl_context *c, char *buffer, s64 kind, s64 value,
				 s64 other);
struct tl_string tl_socket_address(struct tl_context *c, char *buffer, s64 address, s64 length,
				   s64 part);

/* One of the caller's longs at @address, or 0. */
s64 tl_syscall_long_at(struct tl_context *c, s64 address, s64 index);

#endif
