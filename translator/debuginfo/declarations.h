/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where in the source a function is declared. */
#ifndef TAPLINE_DEBUGINFO_DECLARATIONS_H
#define TAPLINE_DEBUGINFO_DECLARATIONS_H

#include "translator/debuginfo/dies.h"

struct declared_place {
	const char *file; /* as the line table of the unit spells it; NULL if it is not known */
	Dwarf_Die unit;
	uint32_t line, column;
};

/* @function is a subprogram, or an inlined copy of one. */
struct declared_place declared_at(struct compilation *cx, struct image *image, Dwarf_Die *function);
/* Whether it is what gcc makes to resume or destroy a coroutine. */
bool is_coroutine_body(Dwarf_Die *function);

#endif
