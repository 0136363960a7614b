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

tl_inline struct tl_string tl_syscall_name(struct tl_context *c, char *buffer, s64 is_kernels)
{
	const struct tl_syscall_site *call = TL_SITE_DATA(syscall, c->site);

	if (!tl_check_syscall(c, 0))
		return TL_EMPTY;
	return tl_site_text(c, buffer, is_kernels ? call->kernel_name : call->name);
}

#endif
