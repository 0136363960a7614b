/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * How much of the machine's memory a session may take. The kernel would kill a process to meet most
 * requests, so whatever a script or its options can make large is checked here first.
 */
#ifndef TAPLINE_KERNEL_BASE_MEMORY_LIMIT_H
#define TAPLINE_KERNEL_BASE_MEMORY_LIMIT_H

#include <linux/mm.h>
#include <linux/sizes.h>

/* Returns the most bytes to take for one purpose, unless the user has said otherwise. */
static inline size_t tl_memory_share(void)
{
	return min_t(u64, totalram_pages() * PAGE_SIZE / 4, SZ_1G);
}

/* Whether the machine can give @bytes and still have some left for its own work. */
static inline bool tl_can_spare(size_t bytes)
{
	long left = min_t(long, totalram_pages() / 32, SZ_256M / PAGE_SIZE);

	return (long)(bytes / PAGE_SIZE) < si_mem_available() - left;
}

#endif
