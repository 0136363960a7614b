/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The one way to read or write at an address that a script chose. Any context; no page comes in. */
#ifndef TAPLINE_MEMORY_H
#define TAPLINE_MEMORY_H

#include "../types.h"

/* Takes "read" or "write", TL_SPACE_NAME() and the address. */
#define TL_FAULT_FORMAT "%s fault at %s address 0x%llx"
#define TL_SPACE_NAME(user) ((user) ? "user" : "kernel")

bool tl_guarded_read(void *to, u64 address, size_t size, bool user);

/* @size is 1, 2, 4 or 8. */
bool tl_guarded_write(u64 value, u64 address, size_t size, bool user);

#endif
