/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which of the kernel's sites a point may have, and what its user is told of the others. */
#ifndef TAPLINE_PROVIDERS_UNSAFE_SITES_H
#define TAPLINE_PROVIDERS_UNSAFE_SITES_H

#include "translator/providers/code.h"

/* Of one point. All zero is none. */
struct unsafe_sites {
	size_t count;
	bool has_entry, has_safe_entry; /* of a copy that is really called */
	struct problem example; /* why one is, and what to do */
};

/* If not, it is added to @unsafe. If so, the script is given what its kprobe needs, if any. */
bool admit_kernel_site(struct resolution *resolution, struct image *image,
		       const struct code_site *code, struct unsafe_sites *unsafe);

/* For a place that nothing is known of. */
void prepare_for_breakpoints(struct resolution *resolution);

/* Once the point has all its sites: sets its problem if it is to have none, and else warns. */
void report_unsafe_sites(struct resolution *resolution, const struct unsafe_sites *unsafe);

#endif
