/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Private folders in TMPDIR. Each is locked by the process that made it, so when that is killed,
 * the next to make a folder can tell that this one is abandoned, and removes it.
 */
#ifndef TAPLINE_CACHE_SCRATCH_H
#define TAPLINE_CACHE_SCRATCH_H

#include "translator/base/compilation.h"

struct scratch {
	const char *path; /* safe in make and in a shell */
	int fd;
};

/* Reports and returns NULL on failure. It lasts until the compilation ends, at the most. */
struct scratch *scratch_create(struct compilation *cx);

/* These two accept NULL, and a folder that has already been through either. */
void scratch_destroy(struct scratch *scratch);
/* Leaves it to the user, for good. */
void scratch_keep(struct scratch *scratch);

#endif
