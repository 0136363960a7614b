/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Filling the cache with what all scripts for a kernel share: the runtime, and the indexes. */
#ifndef TAPLINE_DRIVER_PREPARE_H
#define TAPLINE_DRIVER_PREPARE_H

#include "translator/base/job.h"
#include "translator/build/build.h"

/* --prepare. Says on stdout what it did, and reports failure. */
bool prepare_kernel(struct compilation *cx);

/* Unless the cache has it. Reports failure. */
bool build_runtime(struct compilation *cx, disabled_part_list *disabled);

/*
 * For a script that will be built: if the cache lacks the runtime, has @job build it while the
 * script is elaborated. The job is silent. If it fails, the script's own build does the same work,
 * and explains.
 */
void start_runtime_job(struct compilation *cx, struct job *job);

/*
 * Unless the cache has the module of @code. Meanwhile a spare CPU makes the indexes that later
 * scripts may need, as far as it gets.
 */
void await_runtime_job(struct compilation *cx, struct job *job, const char *code);

#endif
