/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The text of source lines, for reports. */
#ifndef TAPLINE_STAGER_REPORT_SOURCES_H
#define TAPLINE_STAGER_REPORT_SOURCES_H

#include "stager/sandbox/rights.h"

/* This starts zeroed. It holds only the latest file, since rows come in order. */
struct sources {
	struct rights rights; /* for a file in no folder that root has named */
	bool has_warned;
	char *name;
	char **lines;
	size_t line_count;
};

/*
 * Returns the line in printable form with tabs expanded, or NULL if it is not found. It lasts until
 * the next call.
 */
const char *source_line(struct sources *sources, const char *file, int64_t line);
void sources_deinit(struct sources *sources);

#endif
