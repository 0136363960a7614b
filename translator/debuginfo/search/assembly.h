/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tells the functions in the kernel's assembly from its labels. */
#ifndef TAPLINE_DEBUGINFO_SEARCH_ASSEMBLY_H
#define TAPLINE_DEBUGINFO_SEARCH_ASSEMBLY_H

#include "translator/debuginfo/search/search.h"

/* In vmlinux, where @fentry is the address of __fentry__. */
bool starts_with_ftrace_call(struct compilation *cx, const struct image *image, uint64_t function,
			     uint64_t fentry);

/* Those of @entries, in vmlinux, that call ftrace or are in BTF. The rest are mostly labels. */
place_list true_functions(struct compilation *cx, struct image *image, place_list entries);

#endif
