/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Opens, for a parser in its sandbox, each file that may hold a program's debuginfo. The parser
 * says what the program asks for, and judges each file. This side parses nothing, and opens only
 * ELF files that the program's owner can read.
 */
#ifndef TAPLINE_STAGER_SYMBOLS_DEBUG_SEARCH_H
#define TAPLINE_STAGER_SYMBOLS_DEBUG_SEARCH_H

#include <limits.h>

#include "common/base.h"

#define LONGEST_BUILD_ID 64

struct debug_request {
	uint8_t is_shared; /* for one that the debuginfo gives the path of: dwz's, or a .dwo */
	uint8_t is_repeated; /* the last file was not the right one */
	uint8_t build_id_size; /* may be 0 */
	uint8_t build_id[LONGEST_BUILD_ID];
	char link[PATH_MAX]; /* may be empty */
};

/* The caller sets the first four members, and leaves the rest zero. */
struct debug_search {
	int program;
	const char *name; /* as its process knows it */
	pid_t target; /* whose root is searched too; or 0 */
	bool may_fetch; /* from debuginfod */

	size_t next; /* among the candidates for the request */
	char *debug_name; /* of the latest file that was given, apart from shared ones */
	char *denied; /* a file that the owner may not read, unless another was given after it */
};

void debug_search_deinit(struct debug_search *search);

/* This is the open_file callback of a struct sandbox_job, whose opener is a struct debug_search. */
int debug_search_open(void *opener, const void *message, size_t size);

#endif
