/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From text to tree. */
#ifndef TAPLINE_SYNTAX_PARSE_H
#define TAPLINE_SYNTAX_PARSE_H

#include "translator/syntax/token.h"

/* Reports errors, and then gives those declarations that it could make out. */
struct script_file *parse_file(struct compilation *cx, const struct source *source,
			       const struct macro_scope *library_macros);

/* Adds the macros of a .stpm file to @macros, or reports why not. */
void parse_macro_file(struct compilation *cx, const struct source *source,
		      struct macro_scope *macros);

#endif
