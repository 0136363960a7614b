/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A checksum ends each entry of the cache, and shows whether the rest is what was stored under that
 * name. It is against accidents: exposure.h is against other users. ELF's readers, and the kernel,
 * ignore bytes after the end of a file.
 */
#ifndef TAPLINE_CACHE_CHECKSUM_H
#define TAPLINE_CACHE_CHECKSUM_H

#include "common/file.h"

/* Appends one to the file. False, with errno set, on failure. */
bool append_checksum(int fd, const char *name);

/* Maps all that comes before a sound checksum; the caller unmaps it. All zero if there is none. */
struct file_bytes map_checked_file(int fd, const char *name);

#endif
