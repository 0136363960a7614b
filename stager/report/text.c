// SPDX-License-Identifier: GPL-2.0-or-later
/* Tables as aligned text. Columns only ever widen, so that rows which come one by one line up. */
#include <uniwidth.h>

#include "stager/report/report.h"

#define NARROWEST_NUMBER 8

static size_t width_of(const char *text)
{
	return (size_t)u8_strwidth((const uint8_t *)text, "UTF-8");
}

static bool is_numeric(const struct cell *cell)
{
	return cell->kind == TL_CELL_NUMBER || cell->kind == TL_CELL_WEIGHT ||
	       cell->kind == TL_CELL_PERCENT || cell->kind == TL_CELL_SHARE;
}

static void widen_columns(struct page *page, const struct row *row)
{
	for (size_t i = 0; i < row->cell_count; i++) {
		const struct cell *cell = &row->cells[i];
		AUTO_FREE char *heading = cell_heading(cell), *text = cell_display(cell);
		size_t least = cell->kind == TL_CELL_NUMBER || cell->kind == TL_CELL_WEIGHT ?
				       NARROWEST_NUMBER :
				       1;

		page->widths[i] =
			MAX(MAX(page->widths[i], least), MAX(width_of(heading), width_of(text)));
	}
}

/* Padding is owed until something follows it, so no line ends in spaces. */
static void write_columns(struct page *page, const struct row *row,
			  char *(*text_of)(const struct cell *cell), const char *source)
{
	size_t owed = 0;

	for (size_t i = 0; i < row->cell_count; i++) {
		AUTO_FREE char *text = text_of(&row->cells[i]);
		size_t padding = page->widths[i] - width_of(text);

		if (row->cells[i].kind == TL_CELL_STACK)
			continue;
		if (*text) {
			owed += is_numeric(&row->cells[i]) ? padding : 0;
			fprintf(page->out, "%*s%s", (int)owed, "", text);
			owed = is_numeric(&row->cells[i]) ? 0 : padding;
		} else {
			owed += padding;
		}
		owed += strlen("  ");
	}
	if (source && *source)
		fprintf(page->out, "%*s%s", (int)owed, "", source);
	fputc('\n', page->out);
}

static void write_stack(struct page *page, const struct cell *stack)
{
	for (size_t i = 0; i < stack->frame_count; i++) {
		const struct frame *frame = &stack->frames[i];
		bool has_object = *frame->object && frame->object[0] != '[';
		AUTO_FREE char *name = frame_display(frame);
		AUTO_FREE char *line = has_object ? text_printf("%s [%s]", name, frame->object) :
						    xstrdup(name);

		fprintf(page->out, "            %s\n", make_printable(line));
	}
	fputc('\n', page->out);
}

/* Returns the end of the rows from @first on that go under its heading. */
static const struct row *end_of_run(const struct table *table, const struct row *first)
{
	AUTO_FREE char *shape = row_shape(table, first);
	const struct row *end = first + 1;

	for (; end < table->rows + table->row_count && !end->caption; end++) {
		AUTO_FREE char *other = row_shape(table, end);

		if (!streq(shape, other))
			break;
	}
	return end;
}

static void write_run(struct page *page, const struct table *table, const struct row *first,
		      const struct row *end)
{
	bool needs_heading = page_takes_shape(page, table, first);

	if (needs_heading)
		page->widths = xcalloc(first->cell_count + 1, sizeof(*page->widths));
	for (const struct row *row = first; row < end; row++)
		widen_columns(page, row);
	if (needs_heading)
		write_columns(page, first, cell_heading, NULL);
	for (const struct row *row = first; row < end; row++) {
		const struct cell *line = row_cell(row, TL_CELL_LINE);

		write_columns(page, row, cell_display,
			      line ? source_line(&page->sources, line->text, line->number) : NULL);
		if (row_cell(row, TL_CELL_STACK))
			write_stack(page, row_cell(row, TL_CELL_STACK));
	}
}

static void write_text_table(struct page *page, const struct table *table)
{
	for (const struct row *row = table->rows, *end; row < table->rows + table->row_count;
	     row = end) {
		end = row->caption ? row + 1 : end_of_run(table, row);
		if (!row->caption) {
			write_run(page, table, row, end);
			continue;
		}
		page_drop_shape(page);
		fprintf(page->out, "%s\n", row->caption);
	}
}

const struct report_writer text_writer = { .write_table = write_text_table };
