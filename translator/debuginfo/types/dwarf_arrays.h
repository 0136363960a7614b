/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads DWARF's array types, in C and in Fortran. */
#ifndef TAPLINE_DEBUGINFO_TYPES_DWARF_ARRAYS_H
#define TAPLINE_DEBUGINFO_TYPES_DWARF_ARRAYS_H

#include "translator/debuginfo/elf/dies.h"
#include "translator/debuginfo/types/ctype.h"

/* The type that a DW_TAG_array_type gives. */
struct ctype describe_dwarf_array(struct compilation *cx, struct image *image, Dwarf_Die *die);

die_list dimensions_of(struct compilation *cx, Dwarf_Die *array);
bool lies_by_columns(Dwarf_Die *array);

/* The first index of a @dimension that states no lower bound. It depends on the language. */
int64_t default_first_index(struct compilation *cx, struct image *image, Dwarf_Die *dimension);

#endif
