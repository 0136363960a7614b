/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A piece of the traced code's data, and the ways from it to its parts and its value. */
#ifndef TAPLINE_DEBUGINFO_VALUES_DATUM_H
#define TAPLINE_DEBUGINFO_VALUES_DATUM_H

#include "translator/base/diagnostic.h"
#include "translator/debuginfo/values/location.h"

struct datum {
	struct ctype *type;
	struct location location; /* of the variable that it is part of */
	uint64_t bit_offset; /* in that */
	uint32_t bit_count; /* 0 unless it is a bitfield */
	bool is_per_cpu; /* the location leads to no CPU's copy in particular */
	bool is_part; /* of a record or an array */
	const struct code_point *point; /* where the bounds of its arrays are sought, or NULL */
};

/* One word that an assignment changes. */
struct store {
	const struct formula *place; /* a load, a register or an argument */
	const struct formula *value;
};

typedef VECTOR(struct store) store_list;

/* @image and @point may be NULL. */
struct datum datum_of_variable(struct compilation *cx, struct image *image,
			       const struct code_point *point, struct ctype *type,
			       struct location location);
struct datum datum_in_memory(struct compilation *cx, struct ctype *type,
			     const struct formula *address);
struct datum datum_with_value(struct compilation *cx, struct ctype *type,
			      const struct formula *value);

/* These always give a datum, though it may have been optimised out. */
struct datum datum_pointee(struct compilation *cx, const struct datum *pointer);
struct datum datum_member(struct compilation *cx, const struct datum *record,
			  const struct cmember *member);

/* Of an array, or of what a pointer points to. Outside memory, @index must be a number. */
struct datum datum_element(struct compilation *cx, const struct datum *datum,
			   const struct formula *index);
struct datum datum_first_element(struct compilation *cx, const struct datum *array);

/* The nearest double to a long double. NULL unless it can be read. */
const struct formula *datum_narrowed(struct compilation *cx, const struct datum *extended);
/* Of up to 64 bits, widened as its type says. NULL if it was optimised out. */
const struct formula *datum_value(struct compilation *cx, const struct datum *datum);

/* Returns NULL unless the datum is in memory. */
const struct formula *datum_address(struct compilation *cx, const struct datum *datum);
/* Like datum_address(), but a variable that each CPU has a copy of gets one address for all. */
const struct formula *datum_linked_address(struct compilation *cx, const struct datum *datum);

/* What gives it @value. Empty if any of it has no place that can be changed. */
store_list datum_stores(struct compilation *cx, const struct datum *datum,
			const struct formula *value);

#endif
