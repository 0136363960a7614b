/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * FUNCTION[@FILE[:LINES]] or FUNCTION+OFFSET, as in kernel.statement("vfs_*@fs/namei.c:10,20-30").
 */
#ifndef TAPLINE_DEBUGINFO_ELF_PATTERN_H
#define TAPLINE_DEBUGINFO_ELF_PATTERN_H

#include "translator/base/diagnostic.h"

struct line_range {
	uint32_t first, last;
};

struct code_pattern {
	const char *function;
	const char *file; /* may be NULL */
	VECTOR(struct line_range) lines; /* empty if none are given */
	bool lines_are_relative; /* "+LINES": from the function's declaration */
	bool has_offset;
	uint64_t offset;
};

bool pattern_parse(struct compilation *cx, const char *text, struct code_pattern *pattern,
		   struct problem *problem);

bool has_wildcard(const char *text);
/* Whether NAME has no wildcard in the @pattern NAME@FILE:LINES. */
bool names_one_function(struct compilation *cx, const char *pattern);
bool wildcard_matches(const char *pattern, const char *text);

/* The pattern may leave out leading folders. */
bool pattern_has_file(const struct code_pattern *pattern, const char *file);

/* Whether any line from @first to @last is wanted, in a function declared at line @declared. */
bool pattern_has_lines(const struct code_pattern *pattern, uint32_t declared, uint32_t first,
		       uint32_t last);

#endif
