/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Answers the module's questions about the files of programs: see runtime/user_abi.h. It is a
 * process of its own, so that neither a slow reader of the output nor a damaged file can stop both.
 */
#ifndef TAPLINE_STAGER_ANSWERER_H
#define TAPLINE_STAGER_ANSWERER_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct answerer {
	int control;
	unsigned int needs; /* enum tl_need */
	pid_t target; /* or 0 */
	const int32_t *programs; /* descriptors of the files that are probed */
	size_t program_count;
	pid_t pid; /* 0 unless it is running */
};

/* Before the session starts: names the files that @command, which may be NULL, will run first. */
void answerer_expect(const struct answerer *answerer, const char *command);
/* Once it has started. Does nothing if the module has no questions. Reports failure. */
bool answerer_start(struct answerer *answerer);
/* Starts another if it has died. */
void answerer_revive(struct answerer *answerer);
void answerer_stop(struct answerer *answerer);

#endif
