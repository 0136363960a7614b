/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The kernel half of a probe family. The translator has the other half. */
#ifndef TAPLINE_KERNEL_BASE_PROVIDER_H
#define TAPLINE_KERNEL_BASE_PROVIDER_H

#include "runtime/kernel/base/program.h"

/*
 * Every callback is optional. Except for hit_cycles(), they run in process context and one at a
 * time.
 */
struct tl_provider {
	/* If the family does not build on this kernel, optional.c puts the reason here. */
	const char *disabled_because;

	/* Reports each site that it cannot arm to tl_refuse_site(), and goes on with the others. */
	int (*arm)(const struct tl_site_group *group);
	/* Called after arm() for each object that is loaded, and for each that is loaded later. */
	int (*attach)(u32 object);
	/* Called before an object goes and before disarm(), even if attach() has not succeeded. */
	void (*detach)(u32 object);
	/* Called even if arm() has not succeeded. No hit is under way when it returns. */
	void (*disarm)(void);
	/* Called when the control file is closed, after which no upcall can be answered. */
	void (*release)(void);

	/* Serves the family's own requests from the stager, and returns -ENOTTY for others. */
	int (*ioctl)(unsigned int command, void *data);
	/* Measures its mechanisms' overheads, in the session thread before begin probes run. */
	void (*calibrate)(void);
	/* Called in the session thread as each phase starts. */
	void (*enter_phase)(const struct tl_site_group *group, enum tl_phase phase);
	/* Called in the session thread after tl_session_wake(). */
	void (*serve)(void);
	/*
	 * Arms the sites that tl_gates_admit(), and disarms the rest. It may overlap with serve().
	 */
	void (*refresh)(void);
	/*
	 * Counts the losses that the kernel only tallies. It may overlap with enter_phase(),
	 * serve() and refresh().
	 */
	void (*collect_losses)(void);

	/* Estimates the kernel's cost for the hit in @c. The default is a tracepoint's cost. */
	u64 (*hit_cycles)(const struct tl_context *c);
};

/* No header declares a provider, since only generated C refers to one. */
#define TL_DEFINE_PROVIDER(name)                            \
	extern const struct tl_provider tl_provider_##name; \
	const struct tl_provider tl_provider_##name

#define tl_for_each_site(site, group)                                                             \
	for (const struct tl_site *site = (group)->sites; site < (group)->sites + (group)->count; \
	     site++)

#define tl_for_each_group(group)                                    \
	for (const struct tl_site_group *group = tl_program.groups; \
	     group < tl_program.groups + tl_program.group_count; group++)

#define TL_CALL_PROVIDERS(callback, ...)                                \
	do {                                                            \
		tl_for_each_group(group) {                              \
			if (group->provider->callback)                  \
				group->provider->callback(__VA_ARGS__); \
		}                                                       \
	} while (0)

#endif
