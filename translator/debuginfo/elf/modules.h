/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Kernel modules as images. libdw lays their sections out, one after the other. */
#ifndef TAPLINE_DEBUGINFO_ELF_MODULES_H
#define TAPLINE_DEBUGINFO_ELF_MODULES_H

#include "translator/debuginfo/elf/image.h"

/* NULL on failure. */
struct image *module_open(struct compilation *cx, const char *path, struct problem *problem);
/* @text is a name, a wildcard or a path. If none can be opened, @problem says why. */
image_list modules_open(struct compilation *cx, const char *text, struct problem *problem);
/* The kernel loads each section at a place of its own. False if none holds @address. */
bool module_section_at(const struct image *image, uint64_t address, GElf_Shdr *header,
		       const char **name);

/* "" if it has none. */
const char *module_build_id(const struct image *image);

#endif
