// SPDX-License-Identifier: GPL-2.0-or-later
/* Builds rows and tables from cells, and passes finished ones to the format's writer. */
#include "stager/report/report.h"

#include <inttypes.h>

/* No script is likely to have a table of this name. */
#define LOSSES_TABLE "tapline_losses"

enum cell_value {
	VALUE_KIND,
	VALUE_NUMBER,
	VALUE_OTHER,
	VALUE_NAME,
	VALUE_TEXT,
};

void page_drop_shape(struct page *page)
{
	free(page->shape);
	free(page->widths);
	page->shape = NULL;
	page->widths = NULL;
}

bool page_takes_shape(struct page *page, const struct table *table, const struct row *row)
{
	AUTO_FREE char *shape = row_shape(table, row);

	if (page->shape && streq(page->shape, shape))
		return false;
	page_drop_shape(page);
	page->shape = xstrdup(shape);
	return true;
}

void report_init(struct report *report, enum report_format format, cookie_write_function_t *write,
		 void *cookie)
{
	static const struct report_writer *const writers[] = {
		[FORMAT_TEXT] = &text_writer, [FORMAT_JSON] = &json_writer,
		[FORMAT_CSV] = &csv_writer,   [FORMAT_FOLDED] = &folded_writer,
		[FORMAT_HTML] = &html_writer,
	};

	*report = (struct report){
		.writer = writers[format],
		.page = { fopencookie(cookie, "w", (cookie_io_functions_t){ .write = write }) },
	};
	if (report->writer->start)
		report->writer->start(&report->page);
}

static void write_table(struct report *report)
{
	table_merge(&report->table);
	if (report->table.row_count)
		report->writer->write_table(&report->page, &report->table);
	table_clear(&report->table);
}

static void write_partial_line(struct report *report)
{
	AUTO_FREE char *line = report->partial_line ? valid_text(report->partial_line) : NULL;

	if (line)
		report->writer->write_line(&report->page, line);
	free(report->partial_line);
	report->partial_line = NULL;
}

void report_deinit(struct report *report)
{
	if (!report->writer)
		return;
	write_table(report);
	write_partial_line(report);
	if (report->writer->finish)
		report->writer->finish(&report->page);
	fclose(report->page.out);
	page_drop_shape(&report->page);
	sources_deinit(&report->page.sources);
	perf_maps_deinit(&report->perf_maps);
	*report = (struct report){ 0 };
}

void report_flush(struct report *report, uint64_t watermark)
{
	if (report->stamp < watermark)
		write_table(report);
	fflush(report->page.out);
}

bool report_add_text(struct report *report, const char *text, size_t size)
{
	const char *end = text + size;

	report_flush(report, UINT64_MAX);
	if (!report->writer->write_line) {
		page_drop_shape(&report->page);
		return false;
	}
	while (text < end) {
		const char *newline = memchr(text, '\n', (size_t)(end - text));
		char *earlier = report->partial_line;
		size_t kept = earlier ? strlen(earlier) : 0,
		       length = (size_t)((newline ? newline : end) - text);
		char *line = report->partial_line = xrealloc(earlier, kept + length + 1);

		/* No text can hold a NUL, so it becomes a byte that is as invalid. */
		for (size_t i = 0; i < length; i++)
			line[kept + i] = (char)(text[i] ? text[i] : '\xff');
		line[kept + length] = '\0';
		if (newline)
			write_partial_line(report);
		text += length + (newline != NULL);
	}
	return true;
}

static void start_row(struct report *report, uint64_t stamp, const char *table_name)
{
	AUTO_FREE char *name = valid_text(table_name);
	struct table *table = &report->table;

	if (table->name && (stamp != report->stamp || !streq(table->name, name)))
		write_table(report);
	if (!table->name)
		table->name = xstrdup(name);
	report->stamp = stamp;
	APPEND(table->rows, table->row_count, (struct row){ 0 });
}

static struct frame frame_of(struct report *report, const struct tl_value *values)
{
	uint64_t address = (uint64_t)values[VALUE_NUMBER].number;
	AUTO_FREE char *number = NULL;
	const char *name;
	int64_t user;

	if (values[VALUE_KIND].number == TL_CELL_FRAME)
		return (struct frame){ .object = valid_text(values[VALUE_NAME].text),
				       .function = valid_text(values[VALUE_TEXT].text),
				       .is_in_kernel = address,
				       .is_inlined = values[VALUE_OTHER].number };
	if (!parse_integer(values[VALUE_TEXT].text, 0, UINT32_MAX, &user))
		user = UNKNOWN_USER;
	name = perf_maps_name(&report->perf_maps, (uint64_t)values[VALUE_OTHER].number, user,
			      address);
	number = text_printf("%#" PRIx64, address);
	return (struct frame){ .object = xstrdup(name ? "[jit]" : "[unknown]"),
			       .function = valid_text(name ? name : number) };
}

static void add_frame(struct cell *cell, struct frame frame)
{
	if (cell->kind == TL_CELL_STACK) {
		APPEND(cell->frames, cell->frame_count, frame);
		return;
	}
	if (cell->kind == TL_CELL_OBJECT || cell->kind == TL_CELL_FUNCTION) {
		free(cell->text);
		cell->text = xstrdup(cell->kind == TL_CELL_OBJECT ? frame.object : frame.function);
	}
	free(frame.object);
	free(frame.function);
}

/* A cell that no row was started for goes in a table with no name, so that it is not lost. */
bool report_add_cell(struct report *report, uint64_t stamp, const struct tl_value *values)
{
	int64_t kind = values[VALUE_KIND].number;
	struct table *table = &report->table;
	struct row *row;

	if ((uint64_t)kind >= TL_CELL_KINDS)
		return false;
	if (kind == TL_CELL_ROW || !table->row_count || stamp != report->stamp)
		start_row(report, stamp, kind == TL_CELL_ROW ? values[VALUE_NAME].text : "");
	row = &table->rows[table->row_count - 1];
	if (kind == TL_CELL_CAPTION) {
		free(row->caption);
		row->caption = make_printable(valid_text(values[VALUE_TEXT].text));
	} else if (kind == TL_CELL_FRAME || kind == TL_CELL_GENERATED_FRAME) {
		if (row->cell_count)
			add_frame(&row->cells[row->cell_count - 1], frame_of(report, values));
	} else if (kind != TL_CELL_ROW) {
		APPEND(row->cells, row->cell_count,
		       ((struct cell){ .kind = (enum tl_cell_kind)kind,
				       .name = valid_text(values[VALUE_NAME].text),
				       .text = valid_text(values[VALUE_TEXT].text),
				       .number = values[VALUE_NUMBER].number,
				       .whole = values[VALUE_OTHER].number }));
	}
	return true;
}

static void add_own_cell(struct row *row, const char *name, const char *text, uint64_t number)
{
	APPEND(row->cells, row->cell_count,
	       ((struct cell){ .kind = text ? TL_CELL_STRING : TL_CELL_NUMBER,
			       .name = xstrdup(name),
			       .text = xstrdup(text ? text : ""),
			       .number = (int64_t)number }));
}

void report_add_loss(struct report *report, const char *cause, uint64_t count, const char *what,
		     const char *hint)
{
	struct row *row;

	start_row(report, report->stamp, LOSSES_TABLE);
	row = &report->table.rows[report->table.row_count - 1];
	add_own_cell(row, "cause", cause, 0);
	add_own_cell(row, "count", NULL, count);
	add_own_cell(row, "description", what, 0);
	add_own_cell(row, "hint", hint, 0);
}

void report_write_losses(struct report *report)
{
	write_partial_line(report);
	if (report->table.row_count && report->writer->write_losses)
		report->writer->write_losses(&report->page, &report->table);
	table_clear(&report->table);
}
