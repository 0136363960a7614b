/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Answers the module's questions about the files of programs: see runtime/user_abi.h. It is a
 * process of its own, so that a slow reader of the output cannot stop it. It opens files, and
 * leaves the reading of each to a parser in a sandbox.
 */
#ifndef TAPLINE_STAGER_ANSWERER_H
#define TAPLINE_STAGER_ANSWERER_H

#include "runtime/stager/losses.h"

/* Each has a process. See TL_IOCTL_SLOW_QUESTION. */
enum question_queue {
	QUEUE_QUICK,
	QUEUE_SLOW,
	QUEUE_COUNT,
};

struct answering_process {
	pid_t pid; /* 0 unless it is running */
	int presence; /* a pipe that ends when no process of its has the control file */
};

struct answerer {
	int control;
	unsigned int needs; /* enum tl_need */
	pid_t target; /* or 0 */
	const int32_t *programs; /* descriptors of the files that are probed */
	size_t program_count;
	struct loss_tally *tally;
	struct answering_process processes[QUEUE_COUNT];
};

/* Before the session starts: names the files that @command, which may be NULL, will run first. */
void answerer_expect(const struct answerer *answerer, const char *command);
/* Once it has started. Does nothing if the module has no questions. Reports failure. */
bool answerer_start(struct answerer *answerer);
/* Starts another process for any that has died. */
void answerer_revive(struct answerer *answerer);
void answerer_stop(struct answerer *answerer);

#endif
