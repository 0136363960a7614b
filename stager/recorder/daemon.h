/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A flight recorder is an ordinary stager whose parent, the daemon, takes its stdout and stderr.
 * The daemon holds the newest of both until someone attaches, even after the script has ended.
 */
#ifndef TAPLINE_STAGER_RECORDER_DAEMON_H
#define TAPLINE_STAGER_RECORDER_DAEMON_H

#include <signal.h>

#include "common/run_options.h"

/* These are the daemon's ends of its sockets and pipes. */
struct daemon_links {
	const char *name;
	int listener;
	int starter; /* a connection from the process that waits for the probes to be armed */
	pid_t stager;
	int output, messages; /* pipes from the stager */
	int armed; /* one on which it writes when they are */
};

/*
 * Gives the signals that run_daemon() takes from a descriptor. They must be blocked before the
 * stager is started.
 */
void daemon_signals(sigset_t *signals);

/* Returns when the stager has ended, and what it wrote has been read or given up. */
void run_daemon(const struct daemon_links *links, const struct run_options *options);

#endif
