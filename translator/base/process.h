/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Running other programs, and making sure that a signal leaves nothing of theirs behind. */
#ifndef TAPLINE_BASE_PROCESS_H
#define TAPLINE_BASE_PROCESS_H

#include <signal.h>
#include <sys/types.h>

#include "translator/base/compilation.h"

/* The ending signals are SIGINT, SIGTERM and SIGHUP. */
#define ENDING_SIGNAL_COUNT 3

struct ending_actions {
	struct sigaction of[ENDING_SIGNAL_COUNT];
};

/* Leaves alone any that is ignored. They are all blocked while @handler runs. */
void catch_ending_signals(void (*handler)(int signal), struct ending_actions *former);
void restore_ending_signals(const struct ending_actions *former);
/* Returns the mask to put back. */
sigset_t block_ending_signals(void);

/*
 * From this call on, the ending signals only interrupt run_logged() and are noted, so that
 * the caller can clean up. Resuming then dies of the signal, if one came.
 */
void postpone_signals(void);
void resume_signals(void);
bool was_interrupted(void);

/*
 * Runs @words in @folder, with its output in the file @log. Whether it succeeded. It ends with this
 * process, even by SIGKILL, and so does all that it has started.
 */
bool run_logged(struct compilation *cx, char *const *words, char *const *variables,
		const char *folder, const char *log);

/* Under -vv. */
void show_command(const struct compilation *cx, char *const *words);

#endif
