/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a process gives up before it reads a stranger's file. */
#ifndef TAPLINE_STAGER_SANDBOX_CONFINEMENT_H
#define TAPLINE_STAGER_SANDBOX_CONFINEMENT_H

#include "common/base.h"

/* keep_only_descriptors() puts a confined process's descriptors here. It can write to no others. */
enum {
	CONFINED_CHANNEL = STDERR_FILENO + 1,
	CONFINED_RESULT,
};

/* Closes all the others, the highest last. */
void keep_only_descriptors(int channel, int result);

/*
 * Compiles the filter in the parent, so that no child has to. On failure it sets errno and returns
 * false.
 */
bool prepare_confinement(void);

/*
 * After this, a child of @parent can only compute, and use descriptors that it has or is sent. The
 * limits are on its CPU time and on what it writes. On failure it sets errno and returns false.
 */
bool confine(pid_t parent, uint64_t most_seconds, uint64_t most_bytes);

#endif
