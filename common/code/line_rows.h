/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The rows of a unit's line table that describe code in the file. */
#ifndef TAPLINE_COMMON_CODE_LINE_ROWS_H
#define TAPLINE_COMMON_CODE_LINE_ROWS_H

#include <elfutils/libdw.h>

#include "common/base.h"

struct line_rows {
	Dwarf_Line **items; /* by address */
	size_t count;
};

/* The caller frees the items. */
struct line_rows live_line_rows(Dwarf_Die *unit);

#endif
