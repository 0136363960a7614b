/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From tree to text, which parses back to the same tree. */
#ifndef TAPLINE_SYNTAX_PRINTER_H
#define TAPLINE_SYNTAX_PRINTER_H

#include "translator/syntax/tree.h"

void print_file(FILE *out, const struct script_file *file);

/* With its '?' or '!', but not its condition. */
const char *point_text(struct compilation *cx, const struct probe_point *point);

/* As if the component @name had the argument @text. */
const char *point_text_with(struct compilation *cx, const struct probe_point *point,
			    const char *name, const char *text);
const char *expr_text(struct compilation *cx, const struct expr *expr);

#endif
