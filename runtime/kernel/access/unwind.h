/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Walking the kernel's stack. Any context. */
#ifndef TAPLINE_KERNEL_ACCESS_UNWIND_H
#define TAPLINE_KERNEL_ACCESS_UNWIND_H

#include "runtime/kernel/attach/objects.h"

struct pt_regs;

/* Of a site with TL_SITE_IN_KERNEL. */
static inline unsigned long tl_site_address(const struct tl_site *site)
{
	return tl_object_base(site->object) + site->address;
}

/*
 * Fills @frames with @start and then its callers, and returns how many. Sees through return probes.
 */
u32 tl_unwind(const struct pt_regs *regs, unsigned long start, unsigned long *frames, u32 room);
/* The same from the code that called into this module. */
u32 tl_unwind_from_here(unsigned long *frames, u32 room);

#endif
