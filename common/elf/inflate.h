/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Compressed debug sections. libdw takes a second for each 200 MB of zlib's, and before 0.189 it
 * cannot read zstd's at all.
 */
#ifndef TAPLINE_COMMON_ELF_INFLATE_H
#define TAPLINE_COMMON_ELF_INFLATE_H

#include <elfutils/libdwfl.h>

#include "common/base.h"

struct inflation;

/*
 * Decompresses the module's debug sections in memory, before libdw opens them. What is damaged is
 * left to libdw. The result holds them, and may be NULL. A debug file is reached only if the
 * symbols come from it: for any other, see inflated_elf() and without_zstd().
 */
struct inflation *inflate_module(Dwfl_Module *module, bool uses_threads);
/* Maps the file at @fd, which may be -1, and decompresses its sections. NULL on failure. */
Elf *inflated_elf(int fd, struct inflation **inflation);
void inflation_destroy(struct inflation *inflation);

/* Has a Dwarf that is opened from now on find these bytes in @section. */
void redirect_section(Elf_Scn *section, void *contents, size_t size);

bool has_zstd_sections(Elf *elf);
/* A copy of the ELF file at @fd, in memory and with no section compressed; or -1. */
int inflated_copy(int fd);
/* Takes over @fd, and returns it or, if it has zstd's sections, such a copy. */
int without_zstd(int fd);

#endif
