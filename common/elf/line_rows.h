/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The rows of a unit's line table that describe code in the file. */
#ifndef TAPLINE_COMMON_ELF_LINE_ROWS_H
#define TAPLINE_COMMON_ELF_LINE_ROWS_H

#include <elfutils/libdw.h>

#include "common/base.h"

struct line_row {
	Dwarf_Addr address;
	uint32_t line; /* 0 at an end */
	bool is_end; /* of a sequence: the address is the first that it does not cover */
	Dwarf_Line *details;
};

struct line_rows {
	struct line_row *items; /* by address */
	size_t count;
};

/* The caller frees the items. */
struct line_rows live_line_rows(Dwarf_Die *unit);
/* The number of the first row at @address or after it; else the count. */
size_t first_row_from(struct line_rows rows, Dwarf_Addr address);

#endif
