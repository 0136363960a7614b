/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Tells builds of a program or a kernel apart. Results are hexadecimal, and the caller frees them.
 */
#ifndef TAPLINE_COMMON_IDENTITY_H
#define TAPLINE_COMMON_IDENTITY_H

#include <libelf.h>

#include "common/base.h"

#define DIGEST_LENGTH 32

/* Against accidents, not forgery. */
char *digest_bytes(const void *data, size_t size);
/*
 * Like digest_bytes(), of a whole file, which is never all in memory. NULL, with errno set, on
 * failure.
 */
char *digest_file(int fd);

/* The build id, or else a digest of the whole file. NULL if @elf cannot be read. */
char *elf_identity(Elf *elf);

/* NULL if the kernel does not say. */
char *running_kernel_build_id(void);

#endif
