/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The addresses of a split unit's DIEs, for a process that can open no file. They are partly in the
 * program, and libdw joins the two halves only if it has opened the .dwo for itself.
 */
#ifndef TAPLINE_COMMON_ELF_SPLIT_RANGES_H
#define TAPLINE_COMMON_ELF_SPLIT_RANGES_H

#include "common/elf/code_file.h"

struct section_bytes {
	const uint8_t *start;
	size_t size;
};

struct split_unit {
	Dwarf_Die die;
	Dwarf_Half version;
	Dwarf_Addr base;
	struct section_bytes addresses, lists; /* each from the unit's own first */
};

/* Finds the unit of @skeleton in @split, which may be NULL. */
bool find_split_unit(Dwarf_Die *skeleton, Dwarf *split, struct split_unit *unit);

/* As dwarf_ranges(), but never negative. */
ptrdiff_t split_ranges(const struct split_unit *unit, Dwarf_Die *die, ptrdiff_t at,
		       Dwarf_Addr *base, Dwarf_Addr *start, Dwarf_Addr *end);

#endif
