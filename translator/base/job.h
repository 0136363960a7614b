/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Work that a forked copy of the translator does meanwhile, and whose results go to the cache. A
 * job never outlives the translator, however that ends. There is at most one at a time in each
 * struct job, and all zero is none.
 */
#ifndef TAPLINE_BASE_JOB_H
#define TAPLINE_BASE_JOB_H

#include <sys/types.h>

#include "translator/base/compilation.h"

struct job {
	pid_t pid;
	struct job *next;
};

enum job_voice {
	JOB_SPEAKS,
	JOB_IS_SILENT,
};

/* @work returns an exit status. False, with errno set, if there can be no new process. */
bool job_start(struct job *job, struct compilation *cx, int (*work)(struct compilation *cx),
	       enum job_voice voice);

/* Returns the status, as waitpid() gives it; or 0 if there is no job. */
int job_wait(struct job *job);

/* Returns once it has cleaned up and gone. */
void job_cancel(struct job *job);

#endif
