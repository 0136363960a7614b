/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The variables that an alias sets for its user, and what the comments say of each. */
#ifndef TAPLINE_CATALOG_VARIABLES_H
#define TAPLINE_CATALOG_VARIABLES_H

#include "translator/catalog/comments.h"
#include "translator/sema/library/library.h"

/*
 * With those of the declared aliases under it, in order of name, but for names that start with an
 * underscore. One that no comment describes has the text "".
 */
term_list alias_variables(struct compilation *cx, struct library *library,
			  const struct alias *alias);

#endif
