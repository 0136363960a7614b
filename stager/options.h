/* SPDX-License-Identifier: GPL-2.0-or-later */
/* tapline-run's command line, which is staprun's. */
#ifndef TAPLINE_STAGER_OPTIONS_H
#define TAPLINE_STAGER_OPTIONS_H

#include "common/run_options.h"

enum action {
	ACTION_RUN,
	ACTION_ATTACH,
	ACTION_REMOVE,
	ACTION_LIST,
	ACTION_SERVE,
	ACTION_NONE, /* as after -h */
};

struct stager_options {
	enum action action;
	const char *subject; /* a module or a recorder */
	struct run_options run;
};

/* Reports what is wrong. run_options_deinit() must follow, even then. */
bool stager_options_init(struct stager_options *options, int argc, char **argv);

#endif
