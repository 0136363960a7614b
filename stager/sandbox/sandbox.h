/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Has a confined child, tapline-parser, read a file that anyone may have written. Each child reads
 * one file, so what that does to it reaches no other. It can be started before the file is known.
 * Nothing that it sends back is to be trusted.
 */
#ifndef TAPLINE_STAGER_SANDBOX_SANDBOX_H
#define TAPLINE_STAGER_SANDBOX_SANDBOX_H

#include "common/base.h"

#define LONGEST_SANDBOX_REQUEST 8192

/* Runs in the child. Returns its result, or NULL if the file has none. */
typedef char *sandbox_work(int file, const void *request, size_t *size);

/* Set @work, and leave the rest zero. */
struct sandbox {
	sandbox_work *work;
	pid_t pid; /* 0 unless there is a child */
	int channel, result_file;
	const char *result; /* these two are from the latest job */
	size_t result_size;
	char failure[128];
};

struct sandbox_job {
	int file;
	const void *request;
	size_t request_size;
	/* Returns a descriptor for sandbox_ask_for_file(), or -1. The callback may be NULL. */
	int (*open_file)(void *opener, const void *request, size_t size);
	void *opener;
	bool needs_many_files; /* as for split DWARF, which has one for each unit */
};

/* Reports a bad value for a limit in the environment. */
bool sandbox_check_limits(void);

/* Starts the child for the next job ahead of time. On failure it sets errno and returns false. */
bool sandbox_start(struct sandbox *sandbox);
/* If it fails, sandbox->failure says how. The result lasts until the stop, which must follow. */
bool sandbox_run(struct sandbox *sandbox, const struct sandbox_job *job);
void sandbox_stop(struct sandbox *sandbox);

/* The child calls this. It returns a descriptor, or -1. */
int sandbox_ask_for_file(const void *request, size_t size);

#endif
