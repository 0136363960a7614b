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

/* Once the probes are armed. It leaves the input alone if the script has no use for it. */
void input_start(struct input *input, const char *module);

/* Once they are disarmed, or the control file is closed. Safe on a structure of zeros. */
void input_stop(struct input *input);

/* Puts the terminal back as it was. For signal handlers too. */
void input_restore_terminal(void);

#endif
