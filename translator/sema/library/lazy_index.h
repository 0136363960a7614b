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

enum shelf_kind {
	SHELF_FUNCTION,
	SHELF_GLOBAL,
	SHELF_ALIAS_FAMILY, /* the first component of an alias's name */
	SHELF_KINDS,
};

struct shelved {
	const struct tapset *tapset;
	const struct source *source;
	bool is_taken;
};

typedef VECTOR(struct shelved *) shelved_list;

struct shelf {
	shelved_list all;
	struct dictionary names[SHELF_KINDS]; /* a shelved_list for each */
};

void shelf_add(struct compilation *cx, struct shelf *shelf, const struct tapset *tapset,
	       const struct source *source);

/* The files that declare @name, taken or not, in the order in which they were added. */
shelved_list shelf_find(const struct shelf *shelf, enum shelf_kind kind, const char *name);

#endif
