/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The table of functions that Go's runtime needs for itself, and that stripping therefore leaves.
 */
#ifndef TAPLINE_COMMON_ELF_GO_FUNCTIONS_H
#define TAPLINE_COMMON_ELF_GO_FUNCTIONS_H

#include "common/elf/code_file.h"

struct go_function {
	struct code_range range; /* with its padding */
	const char *name; /* points into the file */
};

bool is_go_program(Elf *elf);
/* In order of address. NULL if the file has no such table. The caller frees the result. */
struct go_function *find_go_functions(Elf *elf, size_t *count);

#endif
