// SPDX-License-Identifier: GPL-2.0-or-later
/* Counts what a script has spent, and reports the first limit that it passes. */
#include "translator/base/bounds.h"

#include "translator/base/diagnostic.h"

static const struct {
	size_t most;
	const char *noun, *unit, *hint;
} bounds[BOUND_COUNT] = {
	[BOUND_TEXT] = { LARGEST_SOURCE_BYTES, "macros and arguments expand to", "bytes",
			 "put long text in a global or a function, and use that" },
	[BOUND_TOKENS] = { 1000000, "this file has", "tokens",
			   "put what repeats in a function, a loop or an array" },
	[BOUND_MACRO_TOKENS] = { 1000000, "macros expand to", "tokens",
				 "turn the macros that are used most into functions" },
	[BOUND_EXPRESSION_DEPTH] = { 2000, "this expression is", "levels deep",
				     "split it into several statements" },
	[BOUND_STATEMENT_DEPTH] = { 2500, "statements nest", "levels deep",
				    "move some into a function; for a long chain of else if, use "
				    "an array" },
	[BOUND_PARAMETERS] = { 256, "this has", "parameters", "pass the values in an array" },
	[BOUND_OVERLOADS] = { 256, "this name is given to", "functions", "rename some of them" },
	[BOUND_POINT_PARTS] = { MOST_POINT_PARTS, "this probe point has", "parts",
				"use fewer dots in the names of aliases" },
	[BOUND_POINT_NAME] = { 1000, "this part of a probe point has", "bytes", "shorten it" },
	[BOUND_BRACES] = { 100000, "these braces make", "probe points", "use a wildcard" },
	[BOUND_ALIAS_DEPTH] = { 100, "this point goes through", "aliases",
				"make some of them stand for the final point" },
	[BOUND_CALL_DEPTH] = { 10000, "this is in a chain of", "calls",
			       "join some of the functions" },
	[BOUND_ROUTINE_CODE] = { 100000, "this handler or function has", "nodes",
				 "split it into functions, or put what repeats in a loop" },
	[BOUND_POINTS] = { 100000, "the script and its aliases name", "probe points",
			   "use wildcards, and see that aliases do not each name another twice" },
	[BOUND_SITES] = { 1000000, "the points before this one have", "sites",
			  "narrow the wildcards, or join the probes that have the same point" },
	[BOUND_CODE] = { 1000000, "the script's code grows to", "nodes",
			 "a handler is copied for each alias that it is on: move its body into a "
			 "function" },
	[BOUND_STEPS] = { 100000000, "elaborating the script takes", "steps",
			  "look here for a very long chain of variables or calls, for very many "
			  "patterns, or for deep .callees; or split the script" },
};

size_t bound_of(enum bound bound)
{
	return bounds[bound].most;
}

bool is_within(struct compilation *cx, enum bound bound, size_t amount, struct span span)
{
	if (amount <= bounds[bound].most)
		return true;
	diag_error(cx, span, "%s more than %zu %s", bounds[bound].noun, bounds[bound].most,
		   bounds[bound].unit);
	diag_hint(cx, "%s", bounds[bound].hint);
	return false;
}

bool can_go_on(struct compilation *cx, enum bound bound, size_t amount, struct span span)
{
	if (!cx->has_given_up && !is_within(cx, bound, amount, span))
		cx->has_given_up = true;
	return !cx->has_given_up;
}

bool spend(struct compilation *cx, enum bound bound, size_t amount, struct span span)
{
	if (!cx->spent)
		cx->spent = NEW_ARRAY(cx, size_t, BOUND_COUNT);
	cx->spent[bound] += amount;
	return can_go_on(cx, bound, cx->spent[bound], span);
}
