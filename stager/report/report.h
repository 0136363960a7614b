/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Gathers a script's cells into tables, and has them written in the format that was asked for. */
#ifndef TAPLINE_STAGER_REPORT_REPORT_H
#define TAPLINE_STAGER_REPORT_REPORT_H

#include "common/run_options.h"
#include "runtime/shared/format.h"
#include "stager/report/perf_maps.h"
#include "stager/report/sources.h"
#include "stager/report/table.h"

/* What the formats keep from one table to the next. */
struct page {
	FILE *out;
	char *shape; /* of the rows under the latest heading; NULL if anything has come since */
	size_t *widths; /* of their columns */
	struct sources sources;
	bool has_rows;
};

struct report_writer {
	void (*start)(struct page *page); /* may be NULL, as may finish() */
	void (*write_table)(struct page *page, const struct table *table);
	/*
	 * Writes a line that the script printed, without its newline. If NULL, text passes as is.
	 */
	void (*write_line)(struct page *page, const char *line);
	void (*finish)(struct page *page);
	/*
	 * This is NULL if the format has no place for losses, apart from the script's own output.
	 */
	void (*write_losses)(struct page *page, const struct table *table);
};

extern const struct report_writer text_writer, json_writer, csv_writer, folded_writer, html_writer;

/* Whether @row needs a heading of its own, which it is then taken to have had. */
bool page_takes_shape(struct page *page, const struct table *table, const struct row *row);
void page_drop_shape(struct page *page);

struct report {
	const struct report_writer *writer;
	struct page page;
	struct table table;
	uint64_t stamp; /* of the run that is giving it */
	char *partial_line;
	struct perf_maps perf_maps;
};

void report_init(struct report *report, enum report_format format, cookie_write_function_t *write,
		 void *cookie);
/* Writes what is left. It is safe on a zeroed report. */
void report_deinit(struct report *report);

/* @values are those of a TL_RECORD_CELL. Returns false if they are malformed. */
bool report_add_cell(struct report *report, uint64_t stamp, const struct tl_value *values);
/* Takes what the script has printed. Returns false if the caller is to write it. */
bool report_add_text(struct report *report, const char *text, size_t size);
/* After the last flush, these add a row for each cause of loss, and then write their table. */
void report_add_loss(struct report *report, const char *cause, uint64_t count, const char *what,
		     const char *hint);
void report_write_losses(struct report *report);
/* Writes all that came from runs before @watermark. */
void report_flush(struct report *report, uint64_t watermark);

#endif
