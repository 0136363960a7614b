/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * With LTO, gcc describes each source file early, with no addresses. The units that it writes as it
 * links place the static variables, each in a DIE that only refers back to the early one.
 */
#ifndef TAPLINE_DEBUGINFO_TYPES_LATE_VARIABLES_H
#define TAPLINE_DEBUGINFO_TYPES_LATE_VARIABLES_H

#include "translator/debuginfo/elf/dies.h"

/* The DIE that places @early, or NULL. The first use walks all the late units. */
Dwarf_Die *late_variable(struct compilation *cx, struct image *image, Dwarf_Die *early);

bool is_in_late_unit(Dwarf_Die *die);

/* Fills in and returns @origin, which is the DIE that @die is a copy of. NULL if it is no copy. */
Dwarf_Die *origin_of(Dwarf_Die *die, Dwarf_Die *origin);
/* The unit of the source file that @die comes from, which LTO may have left. */
Dwarf_Die *home_unit(Dwarf_Die *die, Dwarf_Die *unit);

#endif
