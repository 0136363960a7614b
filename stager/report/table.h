/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The rows that one run of a handler gave to one table. All texts are valid UTF-8. */
#ifndef TAPLINE_STAGER_REPORT_TABLE_H
#define TAPLINE_STAGER_REPORT_TABLE_H

#include "common/base.h"
#include "runtime/abi/abi.h"

struct frame {
	char *object, *function;
	bool is_in_kernel, is_inlined;
};

struct cell {
	enum tl_cell_kind kind;
	char *name;
	char *text; /* of a string, an object or a function; the file of a line */
	int64_t number, whole;
	struct frame *frames; /* innermost first */
	size_t frame_count;
};

struct row {
	char *caption; /* may be NULL */
	struct cell *cells;
	size_t cell_count;
};

/* All zero is an empty one. */
struct table {
	char *name;
	struct row *rows;
	size_t row_count;
};

#define for_each_row(row_name, table)                      \
	for (const struct row *(row_name) = (table)->rows; \
	     (row_name) < (table)->rows + (table)->row_count; (row_name)++)

#define for_each_cell(cell_name, row)                       \
	for (const struct cell *(cell_name) = (row)->cells; \
	     (cell_name) < (row)->cells + (row)->cell_count; (cell_name)++)

void table_clear(struct table *table);
/* If the rows have weights: merges them, puts the heaviest first, and adds their percentages. */
void table_merge(struct table *table);

/* The first of its kind, or NULL. */
const struct cell *row_cell(const struct row *row, enum tl_cell_kind kind);
/* The names of its cells, which tell whether two rows go under one heading. The caller frees it. */
char *row_shape(const struct table *table, const struct row *row);
/* Its texts, and then its stack from the outermost frame. For freeargv(). */
char **row_path(const struct row *row);

/* Flame graph tools know a frame's kind by these. The first also goes on an inlined one. */
#define KERNEL_SUFFIX "_[k]"
#define INLINED_SUFFIX "_[i]"

/* For people. The caller frees it. */
char *frame_display(const struct frame *frame);

bool cell_is_text(const struct cell *cell);
double cell_percent(const struct cell *cell);
/* For people. The caller frees these. */
char *cell_heading(const struct cell *cell);
char *cell_display(const struct cell *cell);

/* A copy, with U+FFFD for each byte that is no UTF-8. */
char *valid_text(const char *text);
/* Replaces, in place, what would break a line or steer a terminal. */
char *make_printable(char *text);

#endif
