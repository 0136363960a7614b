/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Makes a handler of one way from a probe down through aliases. */
#ifndef TAPLINE_SEMA_RESOLVE_HANDLERS_H
#define TAPLINE_SEMA_RESOLVE_HANDLERS_H

#include "translator/sema/program/elaboration.h"

/* One step of the way: the probe itself, or an alias. */
struct step {
	const struct probe_decl *probe;
	const struct probe_point *point; /* the one of its points that is being followed */
	const struct alias *alias; /* NULL for the probe itself */
	const char *name; /* the alias's, with any suffix that it was given */
	bool is_wild; /* a wildcard chose it or a step before it, so it need not resolve */
	const struct step *outer;
};

static inline const struct step *outermost(const struct step *step)
{
	while (step->outer)
		step = step->outer;
	return step;
}

/* All the conditions on the way to @last, as a new tree. NULL if there is none. */
struct expr *conditions_on_the_way(struct compilation *cx, const struct step *last);

/* The innermost alias's prologue comes first and its epilogue last. */
struct routine *make_handler(struct elaboration *elaboration, const struct step *last);

#endif
