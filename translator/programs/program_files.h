/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Finding and opening the files of programs: here, in the sysroot, or as a running process has
 * them.
 */
#ifndef TAPLINE_PROGRAMS_PROGRAM_FILES_H
#define TAPLINE_PROGRAMS_PROGRAM_FILES_H

#include "translator/debuginfo/elf/image.h"

/* Whose files are meant. */
struct file_view {
	struct compilation *cx;
	struct dictionary *images; /* those that are open, by path */
	pid_t owner; /* or 0 */
	const char *root; /* of their folders; "" for ours */
};

/*
 * That of process @owner, or with 0 the target's, if there is one, or else the sysroot's or ours.
 */
struct file_view file_view_of(struct compilation *cx, struct dictionary *images, pid_t owner);

/* The whole path, without links. That of a file that is missing may still be of a deleted one. */
const char *full_name(const struct file_view *view, const char *name);
/* The names of all that match @pattern. */
string_list matching_files(const struct file_view *view, const char *pattern);
/* By its full name. NULL, with @problem set, on failure. */
struct image *open_program_file(const struct file_view *view, const char *name,
				struct problem *problem);

#endif
