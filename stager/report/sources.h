/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The text of source lines, for reports. */
#ifndef TAPLINE_STAGER_REPORT_SOURCES_H
#define TAPLINE_STAGER_REPORT_SOURCES_H

#include "stager/sandbox/rights.h"

/* All zero at first. It holds the latest file, since rows come in order. */
struct sources {
	struct rights rights; /* for a file in no folder that root has named */
	bool has_warned;
	char *name;
	char **lines;
	size_t line_count;
};

/* Printable, with tabs expanded. NULL if it is not found. Valid until the next call. */
const char *source_line(struct sources *sources, const char *file, int64_t line);
void sources_deinit(struct sources *sources);

#endif
