/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Calls of names that start with two underscores, which only a tapset can make. */
#ifndef TAPLINE_SEMA_PROGRAM_PRIMITIVES_H
#define TAPLINE_SEMA_PROGRAM_PRIMITIVES_H

#include "translator/sema/program/program.h"
#include "translator/syntax/primitive.h"

/* Returns NULL unless @call names a primitive, in a tapset, with the right number of arguments. */
const struct primitive *find_primitive(const struct expr *call);

/*
 * Turns a tapset's __constant(), __kind() or __syscall_names() into a literal. Returns false if
 * @call is none of those.
 */
bool fold_intrinsic(struct compilation *cx, struct expr *call);

#endif
