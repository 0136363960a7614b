/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Which calling convention a function has. DWARF seldom says, so the language gives a candidate,
 * which holds only if neither DWARF's locations nor the function's first instructions belie it.
 */
#ifndef TAPLINE_DEBUGINFO_VALUES_CONVENTION_H
#define TAPLINE_DEBUGINFO_VALUES_CONVENTION_H

#include "translator/debuginfo/values/location.h"

/* For each of the members of the function's type. NULL if the convention is not known. */
const struct location *passed_parameters(struct compilation *cx, const struct code_point *entry);
/* Where the convention has the result, whether or not the compiler has kept that. */
struct location passed_result(struct compilation *cx, const struct code_point *entry);

/* Whether it is a float of a C function with no prototype, for which callers pass a double. */
bool is_promoted_float(struct compilation *cx, const struct code_point *point,
		       Dwarf_Die *parameter);
/* Whether DWARF gives @variable one place for all its function, at a distance from a register. */
bool is_in_frame_throughout(const struct location *location, Dwarf_Die *variable);

#endif
