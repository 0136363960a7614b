/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The comments that document tapsets. "Documenting" in docs/tapsets.md gives their form. */
#ifndef TAPLINE_CATALOG_COMMENTS_H
#define TAPLINE_CATALOG_COMMENTS_H

#include "translator/base/source.h"

/* "@name: text", with any indented lines that follow it. */
struct term {
	const char *name, *text;
};

typedef VECTOR(struct term) term_list;

struct comment {
	string_list lines; /* without their marks */
	term_list terms;
};

/* Terms stay among the lines unless @has_terms. A @span with no source gives an empty comment. */
struct comment read_comment(struct compilation *cx, struct span span, bool has_terms);

/* The lines that start with # at the top of a file. */
struct span opening_comment(const struct source *source);

#endif
