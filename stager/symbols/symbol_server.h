/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Answers the module's upcalls about the files of programs: see runtime/abi/user_abi.h. It is a
 * process of its own, so that a slow reader of the output cannot stop it. It opens files, and
 * leaves the reading of each to a parser in a sandbox.
 */
#ifndef TAPLINE_STAGER_SYMBOLS_SYMBOL_SERVER_H
#define TAPLINE_STAGER_SYMBOLS_SYMBOL_SERVER_H

#include "stager/losses/losses.h"

/* Each queue has a process of its own. */
enum upcall_queue {
	QUEUE_QUICK,
	QUEUE_SLOW,
	QUEUE_COUNT,
};

struct server_process {
	pid_t pid; /* 0 unless it is running */
	int presence; /* a pipe that ends when no process of its has the control file */
};

struct symbol_server {
	int control;
	unsigned int needs; /* enum tl_need */
	pid_t target; /* or 0 */
	const int32_t *programs; /* descriptors of the files that are probed */
	size_t program_count;
	struct loss_tally *tally;
	struct server_process processes[QUEUE_COUNT];
};

/* Before the session starts: names the files that @command, which may be NULL, will run first. */
void symbol_server_expect(const struct symbol_server *server, const char *command);
/*
 * Call this once the session has started. It does nothing if the module makes no upcalls, and
 * reports failure.
 */
bool symbol_server_start(struct symbol_server *server);
/* Starts another process for any that has died. */
void symbol_server_revive(struct symbol_server *server);
void symbol_server_stop(struct symbol_server *server);

#endif
