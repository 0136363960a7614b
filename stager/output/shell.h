/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The commands that a script gives to system(). They run beside it, and may outlive it. */
#ifndef TAPLINE_STAGER_OUTPUT_SHELL_H
#define TAPLINE_STAGER_OUTPUT_SHELL_H

#include <sys/types.h>

#include "common/base.h"

/* A zeroed structure has no commands. */
struct shells {
	pid_t *running;
	size_t count;
};

/* Warns if the command cannot be started. */
void shells_start(struct shells *shells, const char *command);
void shells_reap(struct shells *shells);
void shells_deinit(struct shells *shells);

#endif
