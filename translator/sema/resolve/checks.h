/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What is wrong with a file whether or not the script uses the code in question. */
#ifndef TAPLINE_SEMA_RESOLVE_CHECKS_H
#define TAPLINE_SEMA_RESOLVE_CHECKS_H

#include "translator/syntax/tree.h"

/* Pass 1. @file need not be whole. */
void check_form(struct compilation *cx, const struct script_file *file);

/* Pass 2, so that -p1 can show a script without the tapsets that hold its macros. */
void check_operator_names(struct compilation *cx, const struct script_file *file);

/* Reports, and returns false, unless -g is given or a tapset holds @span, or uses its macro. */
bool check_guru(struct compilation *cx, struct span span, const char *what);

void report_declared_twice(struct compilation *cx, const struct global_decl *first,
			   const struct global_decl *second);

#endif
