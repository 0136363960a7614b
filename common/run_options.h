/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The options that concern a run and not its module. tapline passes them on to tapline-run. */
#ifndef TAPLINE_COMMON_RUN_OPTIONS_H
#define TAPLINE_COMMON_RUN_OPTIONS_H

#include <sys/types.h>

#include "common/base.h"

#define RUN_OPTION_LETTERS "c:x:o:T:vw"

struct run_options {
	const char *command;
	pid_t pid;
	const char *output;
	const char *time_limit; /* as given, and valid */
	int verbosity;
	bool no_warnings;
};

/* Takes one of RUN_OPTION_LETTERS, or reports what is wrong with it. */
bool run_options_take(struct run_options *options, int letter, const char *argument);

/* Reports getopt_long()'s '?' or ':'. */
void report_bad_option(int result, char *const *argv);

/* Reports a pid or a command that is not there. */
bool run_options_check_target(const struct run_options *options);

void run_options_add_words(const struct run_options *options, char ***words);

/* The file of -o, made empty, or stdout. Reports and returns -1 on failure. */
int run_options_open_output(const struct run_options *options);

#endif
