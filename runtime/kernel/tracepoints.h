/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the kernel's tracepoints, few of which are exported. */
#ifndef TAPLINE_TRACEPOINTS_H
#define TAPLINE_TRACEPOINTS_H

#include <linux/string.h>
#include <linux/tracepoint.h>

#include "compat/rcu.h"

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

/* Lists of these end with one that has no name. */
struct tl_hook {
	const char *name;
	void *callback;
	struct tracepoint *hooked;
};

/* In order. Unregistering is safe after a failure, and without this call. */
static inline int tl_hooks_register(struct tl_hook *hooks)
{
	for (; hooks->name; hooks++) {
		struct tracepoint *found = tl_find_tracepoint(hooks->name);
		int err = found ? tracepoint_probe_register(found, hooks->callback, NULL) : -ENOENT;

		if (err)
			return err;
		hooks->hooked = found;
	}
	return 0;
}

/* No callback is running when it returns. */
static inline void tl_hooks_unregister(struct tl_hook *hooks)
{
	if (!hooks->hooked)
		return;
	for (; hooks->hooked; hooks++) {
		tracepoint_probe_unregister(hooks->hooked, hooks->callback, NULL);
		hooks->hooked = NULL;
	}
	TL_EXPEDITE(tracepoint_synchronize_unregister());
}

#endif
