/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Reports sites that cannot be armed. A module can be loaded at any time, so refusals come from any
 * thread, and wait in a list for the session thread. At the start, it is an error for all the sites
 * of a point to be refused.
 */
#ifndef TAPLINE_KERNEL_ATTACH_REFUSALS_H
#define TAPLINE_KERNEL_ATTACH_REFUSALS_H

#include "runtime/kernel/core/context.h"

/* Why a site cannot be armed, and what to do about it. */
struct tl_obstacle {
	const char *reason, *remedy;
};

/* This needs process context. */
void tl_refuse_site(const struct tl_site *site, int err);
/*
 * Refuses a site with a reason and a remedy of the family's own. The texts must outlast the
 * session.
 */
void tl_refuse_site_because(const struct tl_site *site, int err, const char *reason,
			    const char *remedy);
void tl_refuse_disabled_provider(const struct tl_site_group *group);
/* Session thread: tells the stager. */
void tl_refusals_send(void);
void tl_refusals_deinit(void);

#endif
