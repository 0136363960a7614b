// SPDX-License-Identifier: GPL-2.0-or-later
/* Merges and sorts a table's rows, and turns its cells into text. */
#include "stager/report/table.h"

#include <ctype.h>
#include <inttypes.h>
#include <unistr.h>

#define BAR_WIDTH 40

static void row_deinit(struct row *row)
{
	for_each_cell(cell, row)
	{
		for (size_t i = 0; i < cell->frame_count; i++) {
			free(cell->frames[i].object);
			free(cell->frames[i].function);
		}
		free(cell->frames);
		free(cell->name);
		free(cell->text);
	}
	free(row->cells);
	free(row->caption);
}

void table_clear(struct table *table)
{
	for (size_t i = 0; i < table->row_count; i++)
		row_deinit(&table->rows[i]);
	free(table->rows);
	free(table->name);
	*table = (struct table){ 0 };
}

const struct cell *row_cell(const struct row *row, enum tl_cell_kind kind)
{
	for_each_cell(cell, row)
	{
		if (cell->kind == kind)
			return cell;
	}
	return NULL;
}

static int compare_cells(const struct cell *a, const struct cell *b)
{
	int order = a->kind != b->kind ? COMPARE(a->kind, b->kind) : strcmp(a->text, b->text);

	if (!order && a->kind != TL_CELL_WEIGHT)
		order = COMPARE(a->number, b->number);
	for (size_t i = 0;
	     !order && a->kind == TL_CELL_STACK && i < MIN(a->frame_count, b->frame_count); i++) {
		order = strcmp(a->frames[i].function, b->frames[i].function);
		order = order ? order : strcmp(a->frames[i].object, b->frames[i].object);
		order = order ? order : COMPARE(a->frames[i].is_inlined, b->frames[i].is_inlined);
	}
	return order ? order : COMPARE(a->frame_count, b->frame_count);
}

static int compare_unweighted(const void *left, const void *right)
{
	const struct row *a = left, *b = right;
	int order = COMPARE(a->cell_count, b->cell_count);

	for (size_t i = 0; !order && i < a->cell_count; i++)
		order = compare_cells(&a->cells[i], &b->cells[i]);
	return order;
}

static int heaviest_first(const void *a, const void *b)
{
	int order =
		COMPARE(row_cell(b, TL_CELL_WEIGHT)->number, row_cell(a, TL_CELL_WEIGHT)->number);

	return order ? order : compare_unweighted(a, b);
}

static void add_percent(struct row *row, int64_t total)
{
	size_t after = (size_t)(row_cell(row, TL_CELL_WEIGHT) - row->cells) + 1;

	row->cells = xrealloc(row->cells, (row->cell_count + 1) * sizeof(*row->cells));
	memmove(row->cells + after + 1, row->cells + after,
		(row->cell_count++ - after) * sizeof(*row->cells));
	row->cells[after] = (struct cell){ .kind = TL_CELL_PERCENT,
					   .name = xstrdup("percent"),
					   .text = xstrdup(""),
					   .number = row->cells[after - 1].number,
					   .whole = total };
}

static int64_t wrapping_sum(int64_t a, int64_t b)
{
	return (int64_t)((uint64_t)a + (uint64_t)b);
}

static void absorb_row(struct row *kept, struct row *other)
{
	for (size_t i = 0; i < kept->cell_count; i++) {
		if (kept->cells[i].kind == TL_CELL_WEIGHT)
			kept->cells[i].number =
				wrapping_sum(kept->cells[i].number, other->cells[i].number);
	}
	row_deinit(other);
}

void table_merge(struct table *table)
{
	int64_t total = 0;
	size_t kept = 1;

	for_each_row(row, table)
	{
		if (!row_cell(row, TL_CELL_WEIGHT))
			return;
		total = wrapping_sum(total, row_cell(row, TL_CELL_WEIGHT)->number);
	}
	if (!table->row_count)
		return;
	qsort(table->rows, table->row_count, sizeof(*table->rows), compare_unweighted);
	for (size_t i = 1; i < table->row_count; i++) {
		if (compare_unweighted(&table->rows[kept - 1], &table->rows[i]))
			table->rows[kept++] = table->rows[i];
		else
			absorb_row(&table->rows[kept - 1], &table->rows[i]);
	}
	table->row_count = kept;
	qsort(table->rows, kept, sizeof(*table->rows), heaviest_first);
	for (size_t i = 0; i < kept; i++)
		add_percent(&table->rows[i], total);
}

char *row_shape(const struct table *table, const struct row *row)
{
	size_t size;
	char *shape;
	FILE *out = open_text(&shape, &size);

	fputs(table->name, out);
	for_each_cell(cell, row) fprintf(out, "\n%d %s", cell->kind, cell->name);
	fclose(out);
	return shape;
}

bool cell_is_text(const struct cell *cell)
{
	return cell->kind == TL_CELL_STRING || cell->kind == TL_CELL_OBJECT ||
	       cell->kind == TL_CELL_FUNCTION;
}

char *frame_display(const struct frame *frame)
{
	return text_printf("%s%s", frame->function, frame->is_inlined ? " (inlined)" : "");
}

static const char *suffix_of(const struct frame *frame)
{
	return frame->is_in_kernel ? KERNEL_SUFFIX : frame->is_inlined ? INLINED_SUFFIX : "";
}

char **row_path(const struct row *row)
{
	const struct cell *stack = row_cell(row, TL_CELL_STACK);
	char **path =
		xcalloc(row->cell_count + (stack ? stack->frame_count : 0) + 1, sizeof(*path));
	char **next = path;

	for_each_cell(cell, row)
	{
		if (cell_is_text(cell) || cell->kind == TL_CELL_LINE)
			*next++ = cell_display(cell);
	}
	for (size_t i = stack ? stack->frame_count : 0; i-- > 0;)
		*next++ = make_printable(text_printf("%s%s", stack->frames[i].function,
						     suffix_of(&stack->frames[i])));
	return path;
}

double cell_percent(const struct cell *cell)
{
	return cell->whole ? 100.0 * (double)cell->number / (double)cell->whole : 0;
}

char *cell_heading(const struct cell *cell)
{
	char *heading =
		xstrdup(cell->kind == TL_CELL_FLAG || cell->kind == TL_CELL_BAR ? "" : cell->name);

	for (char *at = heading; (at = strchr(at, '_'));)
		*at = ' ';
	return make_printable(heading);
}

static char *draw_bar(const struct cell *cell)
{
	size_t length = (size_t)(MIN(MAX(cell_percent(cell), 0), 100) * BAR_WIDTH / 100);
	char *bar = xcalloc(BAR_WIDTH + 1, 1);

	/* The rare case is often the one that is sought. */
	return memset(bar, '@', MAX(length, (size_t)(cell->number > 0)));
}

char *cell_display(const struct cell *cell)
{
	switch (cell->kind) {
	case TL_CELL_NUMBER:
	case TL_CELL_WEIGHT:
		return text_printf("%" PRId64, cell->number);
	case TL_CELL_FLAG:
		return make_printable(xstrdup(cell->whole ? cell->text : cell->number ? "~" : ""));
	case TL_CELL_PERCENT:
		return text_printf("%.1f%%", cell_percent(cell));
	case TL_CELL_SHARE:
		return text_printf("%.0f%%", cell_percent(cell));
	case TL_CELL_BAR:
		return draw_bar(cell);
	case TL_CELL_LINE:
		return make_printable(text_printf("%s:%" PRId64, cell->text, cell->number));
	default:
		return make_printable(xstrdup(cell->text));
	}
}

char *valid_text(const char *text)
{
	static const char replacement[] = "\xef\xbf\xbd";
	char *copy = xmalloc(strlen(text) * strlen(replacement) + 1), *next = copy;
	const char *end = text + strlen(text), *bad;

	for (; (bad = (const char *)u8_check((const uint8_t *)text, (size_t)(end - text)));
	     text = bad + 1)
		next = stpcpy(mempcpy(next, text, (size_t)(bad - text)), replacement);
	stpcpy(next, text);
	return copy;
}

/* Matches U+0080 to U+009F, which terminals obey too. */
static bool is_high_control(const char *text)
{
	return text[0] == '\xc2' && ((unsigned char)text[1] & 0xe0) == 0x80;
}

char *make_printable(char *text)
{
	char *next = text;

	for (const char *at = text; *at; at++) {
		bool is_high = is_high_control(at);

		*next++ = (char)(is_high || iscntrl((unsigned char)*at) ? '?' : *at);
		at += is_high;
	}
	*next = '\0';
	return text;
}
