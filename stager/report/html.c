// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * One page that needs no other file. It is written as the tables come, and reads without scripts.
 */
#include "stager/report/html.h"
#include "stager/report/report.h"

#define CONTEXT_LINES 3
#define LONGEST_GAP 60

static const char page_start[] =
	"<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
	"<meta name=\"viewport\" content=\"width=device-width\"><title>Tapline report</title>\n"
	"<style>\n"
	"body{font:14px system-ui,sans-serif;margin:1.5em;color:#1a1a1a;background:#fff}\n"
	"table{border-collapse:collapse;margin:1em 0}\n"
	"th,td{padding:2px 10px;text-align:left;vertical-align:top}\n"
	"th{border-bottom:1px solid "
	"#999;position:sticky;top:0;background:#fff;white-space:nowrap}\n"
	"td{font:13px ui-monospace,monospace;overflow-wrap:anywhere}\n"
	".number{text-align:right;white-space:nowrap}.source,.place{white-space:pre}\n"
	".context{color:#666}.bar{width:20em}.bar "
	"div{height:1em;min-width:1px;background:#e8590c}\n"
	"pre{margin:0;min-height:1em;white-space:pre-wrap}\n"
	".flames{margin:1em 0;font:12px ui-monospace,monospace}\n"
	".frame{display:flex;flex-direction:column-reverse;min-width:0}\n"
	".frame>span{height:17px;line-height:17px;margin:0 1px 1px "
	"0;text-indent:3px;overflow:hidden;"
	"white-space:nowrap;text-overflow:ellipsis;border-radius:2px;cursor:pointer}\n"
	".frame>span:hover{outline:1px solid #000}.frame>div{display:flex;align-items:flex-end}\n"
	".frame.zoomed{width:100%!important}div:has(>.zoomed)>.frame:not(.zoomed){display:none}\n"
	"body:has(.losses){display:flex;flex-direction:column}body>table{align-self:start}\n"
	".losses{order:-1;margin-bottom:1em;padding:0 1em;border:2px solid #c92a2a}\n"
	".losses h2{font-size:1.1em;margin-bottom:0}.losses td{overflow-wrap:normal}\n"
	"</style></head><body>\n";

static const char page_end[] =
	"<script>\n"
	"addEventListener('click', event => {\n"
	"  const graph = event.target.closest('.flames');\n"
	"  graph?.querySelectorAll('.zoomed').forEach(frame => frame.classList.remove('zoomed'));\n"
	"  for (let at = event.target; graph && (at = at.parentElement.closest('.frame'));)\n"
	"    at.classList.add('zoomed');\n"
	"});\n"
	"</script></body></html>\n";

void write_escaped(FILE *out, const char *text)
{
	for (; *text; text++) {
		if (strchr("<>&\"'", *text))
			fprintf(out, "&#%d;", *text);
		else
			fputc(*text, out);
	}
}

static void write_element(FILE *out, const char *tag, const char *class, const char *text)
{
	fprintf(out, *class ? "<%s class=\"%s\">" : "<%s%s>", tag, class);
	write_escaped(out, text);
	fprintf(out, "</%s>", tag);
}

static void close_table(struct page *page)
{
	if (page->has_rows)
		fputs("</table>\n", page->out);
	page->has_rows = false;
}

static void write_html_line(struct page *page, const char *line)
{
	close_table(page);
	page_drop_shape(page);
	write_element(page->out, "pre", "", line);
	fputc('\n', page->out);
}

static const char *class_of(const struct cell *cell)
{
	if (cell->kind == TL_CELL_LINE)
		return "place";
	return cell_is_text(cell) || cell->kind == TL_CELL_STACK ? "" : "number";
}

static void write_headings(struct page *page, const struct row *row)
{
	close_table(page);
	page->has_rows = true;
	fputs("<table><tr>", page->out);
	for_each_cell(cell, row)
	{
		AUTO_FREE char *heading = cell_heading(cell);

		write_element(page->out, "th", class_of(cell), heading);
	}
	fputs(row_cell(row, TL_CELL_LINE) ? "<th>source</th></tr>\n" : "</tr>\n", page->out);
}

static void write_html_cell(FILE *out, const struct cell *cell)
{
	AUTO_FREE char *text = cell_display(cell);

	if (cell->kind == TL_CELL_BAR) {
		fprintf(out,
			cell->number > 0 ?
				"<td class=\"bar\"><div style=\"width:%.1f%%\"></div></td>" :
				"<td></td>",
			MIN(cell_percent(cell), 100));
	} else if (cell->kind == TL_CELL_STACK) {
		fputs("<td>", out);
		for (size_t i = 0; i < cell->frame_count; i++) {
			AUTO_FREE char *name = frame_display(&cell->frames[i]);

			write_element(out, "div", "", name);
		}
		fputs("</td>", out);
	} else {
		write_element(out, "td", class_of(cell), text);
	}
}

/* Writes the source from line @first up to @end, for which there are no rows. */
static void write_context(struct page *page, const struct row *row, int64_t first, int64_t end)
{
	const char *file = row_cell(row, TL_CELL_LINE)->text;

	for (int64_t line = first; line < end; line++) {
		const char *text = source_line(&page->sources, file, line);

		if (!text)
			continue;
		fprintf(page->out, "<tr class=\"context\"><td colspan=\"%zu\"></td>",
			row->cell_count);
		write_element(page->out, "td", "source", text);
		fputs("</tr>\n", page->out);
	}
}

/*
 * Returns the lines to the row @step away, if that is a little further on in the file, or else 0.
 */
static int64_t distance_to(const struct table *table, const struct row *row, ptrdiff_t step)
{
	const struct cell *line = row_cell(row, TL_CELL_LINE), *other;
	size_t place = (size_t)(row - table->rows + step);

	other = place < table->row_count ? row_cell(&table->rows[place], TL_CELL_LINE) : NULL;
	if (!other || !streq(line->text, other->text) ||
	    (uint64_t)step * ((uint64_t)other->number - (uint64_t)line->number) > LONGEST_GAP)
		return 0;
	return step * (other->number - line->number);
}

static const struct cell *heat_of(const struct row *row)
{
	const struct cell *share = row_cell(row, TL_CELL_SHARE);

	return share ? share : row_cell(row, TL_CELL_PERCENT);
}

static void write_html_row(struct page *page, const struct table *table, const struct row *row,
			   double hottest)
{
	const struct cell *line = row_cell(row, TL_CELL_LINE);
	const char *source = line ? source_line(&page->sources, line->text, line->number) : NULL;
	int64_t gap = source ? distance_to(table, row, 1) : 0;

	if (source && !distance_to(table, row, -1))
		write_context(page, row, line->number - CONTEXT_LINES, line->number);
	fprintf(page->out, "<tr style=\"background:rgb(255 110 30/%.2f)\">",
		heat_of(row) && hottest > 0 ? 0.6 * cell_percent(heat_of(row)) / hottest : 0);
	for_each_cell(cell, row) write_html_cell(page->out, cell);
	if (source)
		write_element(page->out, "td", "source", source);
	fputs("</tr>\n", page->out);
	if (source)
		write_context(page, row, line->number + 1,
			      line->number + (gap ? gap : 1 + CONTEXT_LINES));
}

static void write_html_table(struct page *page, const struct table *table)
{
	double hottest = 0;

	if (is_flame_graph(table)) {
		close_table(page);
		page_drop_shape(page);
		write_flame_graph(page->out, table);
		return;
	}
	for_each_row(row, table) hottest = heat_of(row) ? MAX(hottest, cell_percent(heat_of(row))) :
							  hottest;
	for_each_row(row, table)
	{
		if (row->caption) {
			write_html_line(page, row->caption);
			continue;
		}
		if (page_takes_shape(page, table, row))
			write_headings(page, row);
		write_html_row(page, table, row, hottest);
	}
}

/* Losses are known last, and the style sheet shows them first. */
static void write_html_losses(struct page *page, const struct table *table)
{
	close_table(page);
	page_drop_shape(page);
	fputs("<section class=\"losses\"><h2>Some data was lost, so this report is "
	      "incomplete</h2>\n",
	      page->out);
	write_html_table(page, table);
	close_table(page);
	fputs("</section>\n", page->out);
}

static void start_html(struct page *page)
{
	fputs(page_start, page->out);
}

static void finish_html(struct page *page)
{
	close_table(page);
	fputs(page_end, page->out);
}

const struct report_writer html_writer = { .start = start_html,
					   .write_table = write_html_table,
					   .write_line = write_html_line,
					   .finish = finish_html,
					   .write_losses = write_html_losses };
