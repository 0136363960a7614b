/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a process gives up before it reads a stranger's file. */
#ifndef TAPLINE_STAGER_SANDBOX_CONFINEMENT_H
#define TAPLINE_STAGER_SANDBOX_CONFINEMENT_H

#include "common/base.h"

/* Where keep_only_descriptors() puts those of a confined process. It can write to no others. */
enum {
	CONFINED_CHANNEL = STDERR_FILENO + 1,
	CONFINED_RESULT,
};

/* Closes all the others, the highest last. */
void keep_only_descriptors(int channel, int result);

/* In the parent. It saves each child the compiling of its filter. False, with errno set. */
bool prepare_confinement(void);

/*
 * After this, a child of @parent can only compute, and use descriptors that it has or is sent. The
 * limits are on its CPU time and on what it writes. False, with errno set, on failure.
 */
bool confine(pid_t parent, uint64_t most_seconds, uint64_t most_bytes);

#endif
