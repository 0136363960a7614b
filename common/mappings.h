/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The files that a running process has, which may be in a container, deleted or replaced. */
#ifndef TAPLINE_COMMON_MAPPINGS_H
#define TAPLINE_COMMON_MAPPINGS_H

#include <sys/types.h>

#include "common/base.h"

struct mapping {
	uint64_t start, end, offset;
	char *name; /* the path that the process knows it by */
};

struct mappings {
	struct mapping *items; /* those of files that hold code */
	size_t count;
};

/*
 * The number of the folder in /proc that shows the memory and files of process @pid. That is @pid,
 * unless its first thread has ended.
 */
pid_t live_thread_of(pid_t pid);

/* There are none if the process cannot be read. */
void mappings_init(struct mappings *mappings, pid_t pid);
void mappings_deinit(struct mappings *mappings);

/* The functions below return what the caller frees, or NULL with errno set. */

/* The path that @fd was opened by, even if its file has been deleted since. */
char *name_of_descriptor(int fd);
/* The path that process @pid knows its program by. */
char *program_of_process(pid_t pid);
/*
 * A path at which we can open the file that process @pid knows as @name: @name itself, if we can.
 */
char *path_for_process(pid_t pid, const char *name);
/* What @path comes to when its links are followed with @root as the root, and from that root. */
char *resolve_in_root(const char *root, const char *path);

#endif
