/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Messages about the script. A pass reports all that it finds, and translation stops after any
 * pass that leaves cx->error_count above zero. A repeat of a message, as when one body serves
 * several probe points, is left out along with its notes and hints.
 */
#ifndef TAPLINE_DIAGNOSTIC_H
#define TAPLINE_DIAGNOSTIC_H

#include "translator/source.h"

PRINTF_LIKE(3) void diag_error(struct compilation *cx, struct span span, const char *format, ...);
PRINTF_LIKE(3) void diag_warning(struct compilation *cx, struct span span, const char *format, ...);

/* These add to the last error or warning. */
PRINTF_LIKE(3) void diag_note(struct compilation *cx, struct span span, const char *format, ...);
PRINTF_LIKE(2) void diag_hint(struct compilation *cx, const char *format, ...);

/* An error for a part of the language that parses, but that Tapline cannot run. */
void report_unsupported(struct compilation *cx, struct span span, const char *what);

/* A failure that is reported only if it turns out to matter, as it may not for an optional probe.
 */
struct problem {
	const char *message;
	const char *hint;
};

void report_problem(const struct problem *problem);

#define MOST_SUGGESTIONS 3

/* Collects the names nearest to a misspelt one. Start with only wanted set. */
struct suggestions {
	const char *wanted;
	const char *names[MOST_SUGGESTIONS];
	size_t distances[MOST_SUGGESTIONS];
	size_t count;
};

void suggestions_offer(struct suggestions *suggestions, const char *name);

/* "did you mean ...?", or @otherwise if nothing came near. */
const char *suggestions_hint(struct compilation *cx, const struct suggestions *suggestions,
			     const char *otherwise);

#endif
