/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The process of -c. It exists before the probes are armed, and runs its command only after. */
#ifndef TAPLINE_STAGER_SESSION_CHILD_H
#define TAPLINE_STAGER_SESSION_CHILD_H

#include <sys/types.h>

#include "common/base.h"

struct child {
	pid_t pid; /* 0 if there is none, or none any more */
	int gate; /* -1 once it has been released */
	int status; /* from waitpid(), once it has gone */
};

/* Reports any failure. */
bool child_create(struct child *child, const char *command);
void child_release(struct child *child);

/* This does not wait. It returns true at the one call that finds the child gone. */
bool child_reap(struct child *child);

/* Asks whatever is left of the command to end. */
void child_destroy(struct child *child);

#endif
