/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The kernel's assembly. Some of it is copied, patched, or run before traps can be taken, and the
 * kernel's blacklist does not cover all of that.
 */
#ifndef TAPLINE_DEBUGINFO_ASSEMBLY_H
#define TAPLINE_DEBUGINFO_ASSEMBLY_H

#include "translator/debuginfo/search.h"

/* Those of @entries, in vmlinux, that call ftrace or are in BTF. The rest are mostly labels. */
place_list known_functions(struct compilation *cx, struct image *image, place_list entries);
/* Whether a breakpoint in the code of this symbol of vmlinux can crash the machine. */
bool is_fragile_assembly(const char *name);

#endif
