/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the kernel's tracepoints, few of which are exported. */
#ifndef TAPLINE_TRACEPOINTS_H
#define TAPLINE_TRACEPOINTS_H

#include <linux/string.h>
#include <linux/tracepoint.h>

struct tl_tracepoint_search {
	const char *name;
	struct tracepoint *found;
};

static inline void tl_match_tracepoint(struct tracepoint *tracepoint, void *argument)
{
	struct tl_tracepoint_search *search = argument;

	if (!strcmp(tracepoint->name, search->name))
		search->found = tracepoint;
}

static inline struct tracepoint *tl_find_tracepoint(const char *name)
{
	struct tl_tracepoint_search search = { .name = name };

	for_each_kernel_tracepoint(tl_match_tracepoint, &search);
	return search.found;
}

#endif
