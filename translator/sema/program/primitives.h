/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The functions that the runtime gives tapsets, and that operators come down to. */
#ifndef TAPLINE_SEMA_PROGRAM_PRIMITIVES_H
#define TAPLINE_SEMA_PROGRAM_PRIMITIVES_H

#include "translator/sema/program/program.h"
#include "translator/syntax/primitive.h"

/* Returns NULL unless @call names a primitive, in a tapset, with the right number of arguments. */
const struct primitive *find_primitive(const struct expr *call);
void become_primitive(struct expr *expr, const char *name);

#endif
