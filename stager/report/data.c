// SPDX-License-Identifier: GPL-2.0-or-later
/* Tables for other programs: JSON lines, CSV, and the folded stacks of flame graph tools. */
#include <inttypes.h>
#include <jansson.h>
#include <math.h>

#include "common/csv.h"
#include "stager/report/report.h"

/* What the script prints is a table too. */
#define PRINTED_TABLE "text"
#define PERCENT_DIGITS 12

static double rounded_percent(const struct cell *cell)
{
	return round(10 * cell_percent(cell)) / 10;
}

static json_t *json_of_cell(const struct cell *cell)
{
	json_t *frames;

	switch (cell->kind) {
	case TL_CELL_NUMBER:
	case TL_CELL_WEIGHT:
	case TL_CELL_LINE:
		return json_integer(cell->number);
	case TL_CELL_FLAG:
		return json_boolean(cell->number);
	case TL_CELL_PERCENT:
	case TL_CELL_SHARE:
		return json_real(rounded_percent(cell));
	case TL_CELL_STACK:
		frames = json_array();
		for (size_t i = 0; i < cell->frame_count; i++)
			json_array_append_new(frames, json_string(cell->frames[i].function));
		return frames;
	default:
		return json_string(cell->text);
	}
}

/* Takes over @object. */
static void write_json(struct page *page, json_t *object)
{
	json_dumpf(object, page->out, JSON_COMPACT | JSON_REAL_PRECISION(PERCENT_DIGITS));
	fputc('\n', page->out);
	json_decref(object);
}

/* A row that is only a caption is there for the eye. */
static void write_json_table(struct page *page, const struct table *table)
{
	for_each_row(row, table)
	{
		json_t *object = row->cell_count ? json_pack("{ss}", "table", table->name) : NULL;

		for_each_cell(cell, row)
		{
			if (cell->kind == TL_CELL_LINE)
				json_object_set_new(object, "file", json_string(cell->text));
			if (cell->kind != TL_CELL_BAR)
				json_object_set_new(object, cell->name, json_of_cell(cell));
		}
		if (object)
			write_json(page, object);
	}
}

static void write_json_line(struct page *page, const char *line)
{
	write_json(page, json_pack("{ssss}", "table", PRINTED_TABLE, PRINTED_TABLE, line));
}

const struct report_writer json_writer = { .write_table = write_json_table,
					   .write_line = write_json_line,
					   .write_losses = write_json_table };

/* Semicolons part the frames, so none may have one. */
static char *fold_path(char **path)
{
	size_t size;
	char *folded;
	FILE *out = open_text(&folded, &size);

	for (char **part = path; *part; part++) {
		for (char *at = *part; (at = strchr(at, ';'));)
			*at = ':';
		fprintf(out, "%s%s", part == path ? "" : ";", *part);
	}
	fclose(out);
	return folded;
}

static void write_csv_cell(FILE *out, const struct cell *cell)
{
	if (cell_is_text(cell) || cell->kind == TL_CELL_LINE)
		csv_write_field(out, ",", cell->text);
	if (cell->kind == TL_CELL_STACK) {
		AUTO_WORDS char **path =
			row_path(&(struct row){ .cells = (struct cell *)cell, .cell_count = 1 });
		AUTO_FREE char *folded = fold_path(path);

		csv_write_field(out, ",", folded);
	} else if (cell->kind == TL_CELL_PERCENT || cell->kind == TL_CELL_SHARE) {
		fprintf(out, ",%.1f", rounded_percent(cell));
	} else if (!cell_is_text(cell) && cell->kind != TL_CELL_BAR) {
		fprintf(out, ",%" PRId64,
			cell->kind == TL_CELL_FLAG ? !!cell->number : cell->number);
	}
}

static void write_csv_row(struct page *page, const struct table *table, const struct row *row)
{
	if (page_takes_shape(page, table, row)) {
		fputs("table", page->out);
		for_each_cell(cell, row)
		{
			if (cell->kind != TL_CELL_BAR)
				csv_write_field(page->out,
						cell->kind == TL_CELL_LINE ? ",file," : ",",
						cell->name);
		}
		fputs("\r\n", page->out);
	}
	csv_write_field(page->out, "", table->name);
	for_each_cell(cell, row) write_csv_cell(page->out, cell);
	fputs("\r\n", page->out);
}

static void write_csv_table(struct page *page, const struct table *table)
{
	for_each_row(row, table)
	{
		if (row->cell_count)
			write_csv_row(page, table, row);
	}
}

static void write_csv_line(struct page *page, const char *line)
{
	struct cell cell = { .kind = TL_CELL_STRING, .name = PRINTED_TABLE, .text = (char *)line };

	write_csv_row(page, &(struct table){ .name = PRINTED_TABLE },
		      &(struct row){ .cells = &cell, .cell_count = 1 });
}

const struct report_writer csv_writer = { .write_table = write_csv_table,
					  .write_line = write_csv_line,
					  .write_losses = write_csv_table };

static void write_folded_table(struct page *page, const struct table *table)
{
	for_each_row(row, table)
	{
		const struct cell *weight = row_cell(row, TL_CELL_WEIGHT);
		AUTO_WORDS char **path = row_path(row);
		AUTO_FREE char *name = make_printable(xstrdup(table->name));
		AUTO_FREE char *folded = fold_path(path),
			       *root = fold_path((char *[]){ name, NULL });

		if (weight)
			fprintf(page->out, "%s %" PRId64 "\n", *folded ? folded : root,
				weight->number);
		page->has_rows |= weight != NULL;
	}
}

/* On stdout, a printed line would be taken for a stack. */
static void write_folded_line(struct page *page, const char *line)
{
	fprintf(stderr, "%s\n", line);
}

static void finish_folded(struct page *page)
{
	if (page->has_rows)
		return;
	report_warning("there was nothing to fold: no row had a weight");
	report_hint(
		"folded output is for stacks and samples; for other tables use text, json or csv");
}

const struct report_writer folded_writer = { .write_table = write_folded_table,
					     .write_line = write_folded_line,
					     .finish = finish_folded };
