/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The one way to read or write at an address that a script chose. Any context. */
#ifndef TAPLINE_KERNEL_ACCESS_MEMORY_H
#define TAPLINE_KERNEL_ACCESS_MEMORY_H

#include <linux/preempt.h>
#include <linux/ptrace.h>

#include "runtime/kernel/access/page_in.h"

/* This format takes "read" or "write", TL_SPACE_NAME() and the address. */
#define TL_FAULT_FORMAT "%s fault at %s address 0x%llx"
#define TL_SPACE_NAME(user) ((user) ? "user" : "kernel")

/* These four functions never bring a page in. */
bool tl_read_nofault(void *to, u64 address, size_t size, bool user);

/* Reads one of a series of words, and checks each page only once. *@last_page starts as 0. */
bool tl_read_user_word(u64 *to, u64 address, u64 *last_page);

/* @size is 1, 2, 4 or 8. A read widens its value, and is quick in the kernel's memory. */
bool tl_read_word_nofault(u64 *to, u64 address, size_t size, bool user);
bool tl_write_nofault(u64 value, u64 address, size_t size, bool user);

/*
 * Reads a page that is cached but not mapped. Call it only on the way from the process's own code,
 * where the kernel holds few locks.
 */
bool tl_read_through_page_cache(void *to, u64 address, size_t size);
int tl_page_cache_init(void);
void tl_page_cache_deinit(void);

/* Tries tl_read_nofault(), and then the page cache and paging if the probe in @c allows them. */
static inline bool tl_read_for(struct tl_context *c, void *to, u64 address, size_t size, bool user)
{
	if (likely(tl_read_nofault(to, address, size, user)))
		return true;
	return user && address && in_task() && c->regs && user_mode(c->regs) &&
	       (tl_read_through_page_cache(to, address, size) ||
		(tl_page_in(c, address, size, false) && tl_read_nofault(to, address, size, true)));
}

/* Does what tl_read_for() does, and sets a fault if that fails. */
static inline bool tl_read_or_fail(struct tl_context *c, void *to, u64 address, size_t size,
				   bool user)
{
	if (tl_read_for(c, to, address, size, user))
		return true;
	tl_fail(c, TL_CAUSE_ADDRESS, TL_FAULT_FORMAT, "read", TL_SPACE_NAME(user), address);
	return false;
}

#endif
