/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The types, enumerators and variables that an image's DWARF has outside any function. Finding them
 * takes a walk over every compilation unit, so the cache keeps the result.
 */
#ifndef TAPLINE_DEBUGINFO_TYPES_NAMES_H
#define TAPLINE_DEBUGINFO_TYPES_NAMES_H

#include "translator/debuginfo/elf/dies.h"

enum name_kind {
	NAME_PLAIN_TYPE, /* a typedef or a base type */
	NAME_STRUCT,
	NAME_UNION,
	NAME_ENUM,
	NAME_ENUMERATOR, /* leads to its enum */
	NAME_VARIABLE,
};

/* Of an image that has DWARF. */
const struct name_index *name_index_of(struct compilation *cx, struct image *image);

/* Every variable that is defined under @name, or one definition of anything else. */
die_list find_named(struct compilation *cx, struct image *image, enum name_kind kind,
		    const char *name);
/* The same, but only in the compilation unit of the source of @function. It needs no index. */
die_list find_named_beside(struct compilation *cx, struct image *image, Dwarf_Die *function,
			   enum name_kind kind, const char *name);

#endif
