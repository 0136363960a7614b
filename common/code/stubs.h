/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The procedure linkage table: the stubs through which a file calls functions by name. */
#ifndef TAPLINE_COMMON_CODE_STUBS_H
#define TAPLINE_COMMON_CODE_STUBS_H

#include "common/elf/code_file.h"

struct stub {
	struct code_range range;
	const char *name; /* points into the file */
};

/* The caller frees the result. */
struct stub *find_stubs(const struct code_file *file, size_t *count);
bool is_in_stubs(const struct code_file *file, uint64_t address);

#endif
