/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What -p2, -l and -L print. */
#ifndef TAPLINE_SEMA_LISTING_H
#define TAPLINE_SEMA_LISTING_H

#include "translator/sema/program/program.h"

void print_program(struct compilation *cx, FILE *out, const struct program *program);

/* Sorted, and each once. */
void list_points(struct compilation *cx, FILE *out, const struct program *program);

/* As in "substr:string (text:string, start:long, length:long)". */
const char *function_signature(struct compilation *cx, const struct routine *function);

/* Sorts @lines, and prints each that is different. */
void print_sorted(FILE *out, string_list lines);

#endif
