/* SPDX-License-Identifier: GPL-2.0-or-later */
/* =~ and !~, and the last match of a handler's run. Its groups are found only when asked for. */
#ifndef TAPLINE_KERNEL_BUILTINS_MATCH_H
#define TAPLINE_KERNEL_BUILTINS_MATCH_H

#include "runtime/kernel/core/text.h"
#include "runtime/shared/regex.h"

/* Matches a regular expression that has no automaton. It spends actions, so it may set a fault. */
bool tl_match_slowly(struct tl_context *c, const struct tl_regex *regex, struct tl_string text);

/* @regex is NULL if there was no match. */
void tl_remember_match(struct tl_context *c, const struct tl_regex *regex, struct tl_string text);

/* Returns the size of each context's c->match. */
size_t tl_match_bytes(void);

#endif
