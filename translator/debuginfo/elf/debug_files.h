/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * How libdw finds an image's DWARF: in the file, in a debug file on this machine, or from
 * debuginfod.
 */
#ifndef TAPLINE_DEBUGINFO_ELF_DEBUG_FILES_H
#define TAPLINE_DEBUGINFO_ELF_DEBUG_FILES_H

#include "translator/debuginfo/elf/image.h"

/* The data of the session's module must be @image. */
const Dwfl_Callbacks *search_callbacks(struct compilation *cx, const struct image *image);
/* Where the .dwp of a program may be. */
string_list package_paths(const struct image *image);

/*
 * Some linkers give addresses to a few sections of a module. The kernel ignores them, but libdw
 * would take them for a layout, and not alike in the module and its debug file. Takes over @fd, and
 * returns it or a copy without them.
 */
int without_section_addresses(int fd);

#endif
