/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What -p2, -l and -L print. */
#ifndef TAPLINE_SEMA_LISTING_H
#define TAPLINE_SEMA_LISTING_H

#include "translator/sema/program.h"

void print_program(FILE *out, const struct program *program);

/* Sorted, and each once. */
void list_points(struct compilation *cx, FILE *out, const struct program *program);

#endif
