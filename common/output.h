/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where a script's output goes: a descriptor, a file, or under -S a series of files. */
#ifndef TAPLINE_COMMON_OUTPUT_H
#define TAPLINE_COMMON_OUTPUT_H

#include "common/base.h"

/* How much output to keep. 0 is no limit. */
struct rotation {
	int64_t file_bytes;
	int64_t file_count;
};

struct output {
	int fd;
	int error; /* an errno; once it is set, output is discarded */

	char *pattern; /* for strftime(); NULL if the descriptor is not ours */
	struct rotation rotation;
	int64_t written; /* to the current file */
	bool is_mid_line;
	uint64_t next_number;
	char **kept_paths; /* oldest first */
};

/* Makes the first file, empty. Reports failure, after which deinitialising is safe. */
bool output_init(struct output *output, const char *pattern, struct rotation rotation);
void output_deinit(struct output *output);

/* Moves to another file only between lines, unless a line is longer than a file. */
void output_write_text(struct output *output, const char *text, size_t size);

/* Never splits @data between files. */
void output_write_whole(struct output *output, const void *data, size_t size);

/* Goes on in the next file, if the files are ours. Without -S, FILE.1 follows FILE. */
void output_switch(struct output *output);

/* Reports a failed write. A reader that has closed its pipe has had all that it wanted. */
bool output_check(const struct output *output);

#endif
