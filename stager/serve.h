/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The far end of tapline --remote, whose frames common/remote.h describes. */
#ifndef TAPLINE_STAGER_SERVE_H
#define TAPLINE_STAGER_SERVE_H

#include "common/module.h"

enum serve_result {
	SERVE_RUN,
	SERVE_NOTHING, /* the caller only wanted to know the kernel */
	SERVE_FAILED,
};

/*
 * Greets the caller, and adds the command line that it sends to @words. From SERVE_RUN on, the
 * caller's signals are ours, and losing the connection is a SIGTERM.
 */
enum serve_result serve_caller(char ***words, struct module_file *module);

#endif
