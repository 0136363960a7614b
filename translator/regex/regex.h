/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Compiles the patterns of =~ and !~, which are POSIX extended regular expressions over bytes. */
#ifndef TAPLINE_REGEX_REGEX_H
#define TAPLINE_REGEX_REGEX_H

#include "runtime/shared/regex.h"
#include "translator/syntax/tree.h"

struct regex {
	const char *pattern;
	struct tl_regex compiled;
	size_t set_count;
	size_t state_count; /* 0 if there is no automaton */
};

/* Takes a string literal. Reports and returns NULL if it is no pattern. */
struct regex *regex_compile(struct compilation *cx, const struct expr *pattern);

/* automaton.c: adds the automaton, unless it would be too large. Returns the steps taken. */
size_t regex_determinize(struct compilation *cx, struct regex *regex);

#endif
