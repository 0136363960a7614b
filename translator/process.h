/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Running other programs, and making sure that a signal leaves nothing of theirs behind. */
#ifndef TAPLINE_PROCESS_H
#define TAPLINE_PROCESS_H

#include <sys/types.h>

#include "translator/compilation.h"

/*
 * From this call on, SIGINT, SIGTERM and SIGHUP only interrupt run_logged() and are noted, so that
 * the caller can clean up. Resuming then dies of the signal, if one came.
 */
void postpone_signals(void);
void resume_signals(void);
bool was_interrupted(void);

/* Runs @words in @folder, with its output in the file @log. Whether it succeeded. */
bool run_logged(struct compilation *cx, char *const *words, const char *folder, const char *log);

/* Under -vv. */
void show_command(const struct compilation *cx, char *const *words);

/*
 * A private folder whose path is safe in make and in a shell. Reports and returns NULL on failure.
 */
const char *make_scratch_folder(struct compilation *cx);

#endif
