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

/* A zeroed table is empty. */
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

/* Returns the row's first cell of that kind, or NULL. */
const struct cell *row_cell(const struct row *row, enum tl_cell_kind kind);
/*
 * Returns the names of the row's cells, which tell whether two rows go under one heading. The
 * caller frees the result.
 */
char *row_shape(const struct table *table, const struct row *row);
/* Returns the row's texts, and then its stack from the outermost frame, for freeargv(). */
char **row_path(const struct row *row);

/* Flame graph tools know a frame's kind by these. The kernel's takes precedence. */
#define KERNEL_SUFFIX "_[k]"
#define INLINED_SUFFIX "_[i]"

/* Returns text for people to read, which the caller frees. */
char *frame_display(const struct frame *frame);

bool cell_is_text(const struct cell *cell);
double cell_percent(const struct cell *cell);
/* These return text for people to read, which the caller frees. */
char *cell_heading(const struct cell *cell);
char *cell_display(const struct cell *cell);

/* Returns a copy, with U+FFFD for each byte that is no UTF-8. */
char *valid_text(const char *text);
/* Replaces, in place, what would break a line or steer a terminal. */
char *make_printable(char *text);

#endif
