/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Arrays that are not laid out as C's fixed ones: those of variable length, and those of Fortran,
 * which may start at any index, lie by columns, or be reached through a descriptor.
 */
#ifndef TAPLINE_DEBUGINFO_VALUES_ARRAY_LAYOUT_H
#define TAPLINE_DEBUGINFO_VALUES_ARRAY_LAYOUT_H

#include "translator/debuginfo/values/location.h"

/* Of one dimension, at one site. Each is NULL if it is not known there. */
struct array_layout {
	const struct formula *first_index;
	const struct formula *stride; /* in bytes */
	const struct formula *size; /* of the whole array, in bytes */
};

/*
 * A copy of an irregular @array, in which each dimension has its layout. @point may be NULL, and so
 * may *@address. If that is the address of a descriptor, it becomes that of the elements.
 */
struct ctype *lay_out_array(struct compilation *cx, const struct code_point *point,
			    struct ctype *array, const struct formula **address);

/* Whether a pointer to the first element of @array can be indexed in its place. */
bool array_decays(const struct ctype *array);

#endif
