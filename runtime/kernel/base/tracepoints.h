/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds and hooks the kernel's tracepoints by name, since few of them are exported. */
#ifndef TAPLINE_KERNEL_BASE_TRACEPOINTS_H
#define TAPLINE_KERNEL_BASE_TRACEPOINTS_H

#include <linux/string.h>
#include <linux/tracepoint.h>
#include <trace/events/sched.h>
#include <trace/events/syscalls.h>

#include "runtime/kernel/compat/rcu.h"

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

/* A list of hooks ends with one that has no name. */
struct tl_hook {
	const char *name;
	void *callback;
	void *data; /* the first argument of the callback */
	bool has_right_type;
	struct tracepoint *hooked;
};

/*
 * Only control-flow integrity makes a callback's type matter. Linux 6.18 renamed its option, in
 * commit 23ef9d439769 ("kcfi: Rename CONFIG_CFI_CLANG to CONFIG_CFI").
 */
#define TL_CHECKS_CALLBACKS (IS_ENABLED(CONFIG_CFI_CLANG) || IS_ENABLED(CONFIG_CFI))

#define TL_FITS_TRACEPOINT(name, callback) \
	__same_type(&check_trace_callback_type_##name, void (*)(typeof(&callback)))

#ifdef TL_STRICT
#define TL_CHECK_TYPE(fits) (!BUILD_BUG_ON_ZERO(!(fits)))
#else
#define TL_CHECK_TYPE(fits) (fits)
#endif

#define TL_HOOK(event, function)                                                     \
	{                                                                            \
		.name = #event, .callback = function,                                \
		.has_right_type = TL_CHECK_TYPE(TL_FITS_TRACEPOINT(event, function)) \
	}

/* Registers the hooks in order. tl_hooks_unregister() is safe after a failure, and without this. */
static inline int tl_hooks_register(struct tl_hook *hooks)
{
	for (; hooks->name; hooks++) {
		struct tracepoint *found = tl_find_tracepoint(hooks->name);
		int err = found ? 0 : -ENOENT;

		if (TL_CHECKS_CALLBACKS && !hooks->has_right_type)
			return -EPROTOTYPE;
		err = err ?: tracepoint_probe_register(found, hooks->callback, hooks->data);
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
		tracepoint_probe_unregister(hooks->hooked, hooks->callback, hooks->data);
		hooks->hooked = NULL;
	}
	TL_EXPEDITE(tracepoint_synchronize_unregister());
}

#endif
