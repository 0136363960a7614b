/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the parts of the HTML page share. */
#ifndef TAPLINE_STAGER_REPORT_HTML_H
#define TAPLINE_STAGER_REPORT_HTML_H

#include "stager/report/table.h"

/* Writes text that is safe in an element and in an attribute. */
void write_escaped(FILE *out, const char *text);

/* write_flame_graph() is for a table of which is_flame_graph() is true. */
bool is_flame_graph(const struct table *table);
void write_flame_graph(FILE *out, const struct table *table);

#endif
