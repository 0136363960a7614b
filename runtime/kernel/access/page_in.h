/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Brings in the pages of the current process for a handler that may sleep. See core/paging.h. */
#ifndef TAPLINE_KERNEL_ACCESS_PAGE_IN_H
#define TAPLINE_KERNEL_ACCESS_PAGE_IN_H

#include "runtime/kernel/core/context.h"

/* Returns false if this handler cannot sleep, or the memory is not mapped. It may set a fault. */
bool tl_page_in(struct tl_context *c, u64 address, size_t size, bool for_writing);

#endif
