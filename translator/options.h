/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The command line, which is stap's. */
#ifndef TAPLINE_OPTIONS_H
#define TAPLINE_OPTIONS_H

#include "common/run_options.h"

enum pass {
	PASS_PARSE = 1,
	PASS_ELABORATE,
	PASS_EMIT,
	PASS_BUILD,
	PASS_RUN,
};

/* Set with -D. 0 stands for a default that is not a plain number. */
struct limits {
	int64_t actions;
	int64_t thread_actions;
	int64_t string_bytes;
	int64_t map_rows;
	int64_t nesting;
	int64_t memory_kb;
	int64_t histogram_width;
	int64_t histogram_elision;
};

struct options {
	/* Exactly one of these four gives the script. */
	const char *script_path;
	const char *script_text;
	const char *example;
	const char *listed_point;

	char **extra_scripts; /* NULL-terminated, or NULL */
	char **library_folders; /* the same */
	char *const *arguments;
	size_t argument_count;

	bool list_variables;
	enum pass last_pass;
	const char *module_name;
	const char *kernel; /* from -r or --vm; NULL leaves the choice to us */
	bool keep_build_folder;
	bool in_vm;
	bool count_instructions;
	struct limits limits;
	struct run_options run;
};

enum options_result {
	OPTIONS_READY,
	OPTIONS_ANSWERED, /* as by -h: there is nothing more to do */
	OPTIONS_WRONG,
};

enum options_result options_init(struct options *options, int argc, char **argv);
void options_deinit(struct options *options);

/* Whether to say why something is taking seconds. */
static inline bool shows_progress(const struct options *options)
{
	return options->run.verbosity || isatty(STDERR_FILENO);
}

#endif
