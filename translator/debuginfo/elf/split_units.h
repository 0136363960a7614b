/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The units of split DWARF that libdw 0.188 does not find for itself: those in a .dwp package, and
 * those in .dwo files that zstd has compressed, or that gcc has given type units.
 */
#ifndef TAPLINE_DEBUGINFO_ELF_SPLIT_UNITS_H
#define TAPLINE_DEBUGINFO_ELF_SPLIT_UNITS_H

#include "translator/debuginfo/elf/image.h"

/* Before anything else reads the units of @dwarf, since libdw seeks each split unit only once. */
void link_split_units(const struct image *image, Dwarf *dwarf);

#endif
