/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Pass 3: from an elaborated script to C. */
#ifndef TAPLINE_EMIT_EMIT_H
#define TAPLINE_EMIT_EMIT_H

#include "translator/sema/program/program.h"

/*
 * The C, in the arena. Equal scripts give equal text, so it can name their module in the cache.
 * With embedded C it holds two units, and is compiled once with TL_HEADERLESS and once without.
 */
const char *emit_program(struct compilation *cx, struct program *program);

/* Returns only the unit with the embedded C, for which the program need not be complete. */
const char *emit_embedded_code(struct compilation *cx, struct program *program);

#endif
