/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The bundled tapsets that no script has asked for yet. Parsing them all would take as long as
 * compiling a small script, so each is only skimmed for the names that it declares. That relies on
 * their layout: a public declaration starts a line, and is not made by a macro.
 */
#ifndef TAPLINE_SEMA_LIBRARY_LAZY_INDEX_H
#define TAPLINE_SEMA_LIBRARY_LAZY_INDEX_H

#include "translator/base/source.h"
#include "translator/sema/library/search.h"

enum declaration_kind {
	DECLARES_FUNCTION,
	DECLARES_GLOBAL,
	DECLARES_ALIAS_FAMILY, /* the first component of an alias's name */
	DECLARATION_KINDS,
};

struct lazy_file {
	const struct tapset *tapset;
	const struct source *source;
	bool is_taken;
};

typedef VECTOR(struct lazy_file *) lazy_file_list;

struct lazy_index {
	lazy_file_list all;
	struct dictionary names[DECLARATION_KINDS]; /* a lazy_file_list for each */
};

void lazy_index_add(struct compilation *cx, struct lazy_index *lazy_index,
		    const struct tapset *tapset, const struct source *source);

/* The files that declare @name, taken or not, in the order in which they were added. */
lazy_file_list lazy_index_find(const struct lazy_index *lazy_index, enum declaration_kind kind,
			       const char *name);

#endif
