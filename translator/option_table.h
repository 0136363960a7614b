/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Every option, and what giving it does. command_line.c reads the command line with this. */
#ifndef TAPLINE_OPTION_TABLE_H
#define TAPLINE_OPTION_TABLE_H

#include "translator/base/options.h"

/* What is known while the command line is being read. */
struct option_state {
	struct options *options;
	const char *color;
	bool wants_example;
	bool has_clock;
	bool is_answered;
	int task_count;
};

struct option_entry {
	/* "x" for -x, or "name" for --name; then ':' for an argument, or "::" if it is optional. */
	const char *spelling;

	/* Reports a bad @argument, and returns false. */
	bool (*take)(struct option_state *state, const struct option_entry *entry, char *argument);

	/* For take(). */
	size_t value;
	const char *text;
};

/* Ends with an entry that has no spelling. */
extern const struct option_entry option_table[];

#endif
