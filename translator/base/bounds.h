/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * How large a script may be. Macros, braces and aliases multiply what is written, and some passes
 * take more than linear time, so a few lines could otherwise use up the stack, memory or patience.
 * docs/language.md lists the figures.
 */
#ifndef TAPLINE_BASE_BOUNDS_H
#define TAPLINE_BASE_BOUNDS_H

#include "translator/base/source.h"

#define MOST_POINT_PARTS 32

enum bound {
	/* On one file, or one thing in it. */
	BOUND_TEXT,
	BOUND_TOKENS,
	BOUND_MACRO_TOKENS,
	BOUND_EXPRESSION_DEPTH,
	BOUND_STATEMENT_DEPTH,
	BOUND_PARAMETERS,
	BOUND_OVERLOADS,
	BOUND_POINT_PARTS,
	BOUND_POINT_NAME,
	BOUND_BRACES,
	/* On elaboration. */
	BOUND_ALIAS_DEPTH,
	BOUND_CALL_DEPTH,
	BOUND_ROUTINE_CODE,
	/* On totals. */
	BOUND_POINTS,
	BOUND_SITES,
	BOUND_CODE,
	BOUND_STEPS,
	BOUND_COUNT,
};

size_t bound_of(enum bound bound);

/* Reports an @amount that is too much. The caller stops what it is doing. */
bool is_within(struct compilation *cx, enum bound bound, size_t amount, struct span span);

/*
 * These two are for elaboration, and set cx->has_given_up when they fail. From then on they always
 * fail, and nothing more is reported. spend() adds @amount to a total.
 */
bool can_go_on(struct compilation *cx, enum bound bound, size_t amount, struct span span);
bool spend(struct compilation *cx, enum bound bound, size_t amount, struct span span);

/* For work that grows faster than the script. A step is about a visit to one node of the tree. */
static inline bool spend_steps(struct compilation *cx, size_t steps, struct span span)
{
	return spend(cx, BOUND_STEPS, steps, span);
}

#endif
