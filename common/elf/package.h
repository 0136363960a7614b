/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A package of split DWARF, or .dwp: the sections of many .dwo files end to end, with an index of
 * each unit's share. libdw 0.188 reads one only if the sections are narrowed to one file's shares.
 */
#ifndef TAPLINE_COMMON_ELF_PACKAGE_H
#define TAPLINE_COMMON_ELF_PACKAGE_H

#include <elfutils/libdw.h>

#include "common/base.h"

/* DW_SECT_ numbers. SECTION_TYPES is only in the GNU format, which has the version 2. */
#define SECTION_INFO 1
#define SECTION_TYPES 2
#define SECTION_ABBREVIATIONS 3
#define SECTION_KINDS 9

struct share {
	uint32_t offset, size;
};

/* A header of four words, a hash table of ids, a row's number for each, and then the rows. */
struct unit_index {
	Elf_Scn *section; /* may be NULL */
	const char *bytes;
	uint32_t version, columns, units, slots;
};

struct package {
	struct unit_index code, types; /* each is empty if it is missing or damaged */
	Elf_Scn *sections[SECTION_KINDS]; /* each may be NULL */
};

/* @elf may be NULL. It must outlive the result, and its indexes must not be compressed. */
struct package read_package(Elf *elf);
/* Rows count from 1. 0 if it has no such unit. */
uint32_t row_of_unit(const struct unit_index *index, uint64_t id);
struct share share_of(const struct unit_index *index, uint32_t row, uint32_t kind);

/* The .dwo that a skeleton names, or NULL. */
const char *split_file_name(Dwarf_Die *skeleton);

#endif
