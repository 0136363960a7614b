/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Decides which types a script cannot tell apart. Each compilation unit has its own copy of a type,
 * and two units can also give one name to different types. Comparing all that a type leads to would
 * read most of the kernel's types for each unit, so only the members that the script names count.
 */
#ifndef TAPLINE_DEBUGINFO_TYPES_EQUIVALENCE_H
#define TAPLINE_DEBUGINFO_TYPES_EQUIVALENCE_H

#include "translator/debuginfo/types/ctype.h"

/* All zero is an empty one. The first two members must not change once it is in use. */
struct type_classes {
	struct dictionary members; /* has each name that the script writes after -> */
	bool prints_records; /* as $x$ does, which shows every member */
	struct dictionary by_outline; /* a list of canonical types for each */
	struct dictionary by_type; /* the canonical type, by the address of any */
};

/* Returns the same type for all those that are equivalent to @type. */
struct ctype *canonical_ctype(struct compilation *cx, struct type_classes *classes,
			      struct ctype *type);

#endif
