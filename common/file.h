/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Files and folders. On failure these set errno and report nothing. */
#ifndef TAPLINE_COMMON_FILE_H
#define TAPLINE_COMMON_FILE_H

#include "common/base.h"

/* The contents with a NUL added, or NULL. @size may be NULL. */
char *read_file(const char *path, size_t *size);
/* Like read_file(), but fails with EFBIG if there are more than @most bytes. */
char *read_file_up_to(const char *path, size_t most, size_t *size);

/* Up to @size bytes from @fd, with a NUL added; or NULL. */
char *read_start(int fd, size_t size);

/* False too if it cannot be read. */
bool file_contains(const char *path, const char *text);

/* Whether two descriptors lead to one file, pipe or terminal. */
bool have_same_file(int a, int b);

/* False at the end of the file too. */
bool read_all(int fd, void *data, size_t size);

/* Waits, even if @fd was left non-blocking. */
bool write_all(int fd, const void *data, size_t size);

/* In the name of the new file until it is whole, and of what a killed process leaves. */
#define DRAFT_MARK ".draft."

/* Others see the old file or the whole new one. */
bool replace_file(const char *path, const void *data, size_t size);

/* Writes a file's contents to @fd. False, with errno set, on failure. */
typedef bool file_filler(int fd, void *source);

struct file_bytes {
	const void *data;
	size_t size;
};

/* Its source is a struct file_bytes. */
bool fill_with_bytes(int fd, void *source);
bool replace_file_from(const char *path, file_filler *fill, void *source);
/* Like replace_file_from(), with a mode that the umask does not touch. */
bool replace_file_as(const char *path, file_filler *fill, void *source, mode_t mode);

/* Like mkdir -p. New folders are private. */
bool make_folders(const char *path);

void remove_tree(const char *path);

static inline bool file_exists(const char *path)
{
	return access(path, F_OK) == 0;
}

/* The sorted paths that match @pattern under @folder, which is not itself a pattern. */
char **find_files(const char *folder, const char *pattern);

/* Finds a program as a shell would. NULL if there is none. */
char *find_program(const char *name);
bool has_program(const char *name);

#endif
