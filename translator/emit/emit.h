/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Pass 3: from an elaborated script to C. */
#ifndef TAPLINE_EMIT_EMIT_H
#define TAPLINE_EMIT_EMIT_H

#include "translator/sema/program.h"

/* The C, in the arena. Equal scripts give equal text, so it can name their module in the cache. */
const char *emit_program(struct compilation *cx, const struct program *program);

#endif
