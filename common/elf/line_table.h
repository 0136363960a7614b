/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Makes the tables of runtime/shared/line_table.h. */
#ifndef TAPLINE_COMMON_ELF_LINE_TABLE_H
#define TAPLINE_COMMON_ELF_LINE_TABLE_H

#include <elfutils/libdw.h>

#include "common/base.h"

struct split_unit;

struct line_source {
	Dwarf *dwarf;
	Dwarf_Addr bias;
	uint64_t start, end; /* of the code */
	/* What to call a file that @unit has as @spelling. It is copied at once. */
	const char *(*name_file)(void *namer, Dwarf_Die *unit, const char *spelling);
	void *namer;
	/* May be NULL. What it finds lasts until it is called again. */
	bool (*find_split)(void *finder, Dwarf_Die *skeleton, struct split_unit *unit);
	void *finder;
};

/* The caller frees the result, which is NULL if there are no lines. */
char *tabulate_lines(const struct line_source *source, size_t *size);

/* The folder that a unit's relative names start from, if it is absolute; else NULL. */
const char *unit_folder(Dwarf_Die *unit);

#endif
