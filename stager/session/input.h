/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Gives standard input to a script that has input.char or input.line probes. */
#ifndef TAPLINE_STAGER_SESSION_INPUT_H
#define TAPLINE_STAGER_SESSION_INPUT_H

#include <pthread.h>

#include "common/base.h"

struct input {
	int bytes, lines; /* the module's files; -1 for one that it lacks */
	pthread_t thread;
	bool is_running;
};

/*
 * Call this once the probes are armed. It leaves the input alone if the script has no use for it.
 */
void input_start(struct input *input, const char *module);

/*
 * Call this once the probes are disarmed, or the control file is closed. It is safe on a structure
 * of zeros.
 */
void input_stop(struct input *input);

/* Puts the terminal back as it was. A signal handler may call it. */
void input_restore_terminal(void);

#endif
