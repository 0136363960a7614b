// SPDX-License-Identifier: GPL-2.0-or-later
/* Encodes the cells of typed tables as records. */
#include "runtime/kernel/reports/cells.h"
#include "runtime/kernel/core/cpu_state.h"
#include "runtime/kernel/core/output.h"
#include "runtime/kernel/core/primitives.h"

struct cell {
	s64 kind, number, other;
	struct tl_string name, text; /* not padded */
};

static void fill_cell(char *to, const void *source)
{
	const struct cell *cell = source;

	to = tl_put_number(tl_put_number(tl_put_number(to, cell->kind), cell->number), cell->other);
	tl_put_unpadded(tl_put_unpadded(to, cell->name), cell->text);
}

static struct tl_string cell_text(const char *text)
{
	return (struct tl_string){ text, strnlen(text, TL_LONGEST_CELL_TEXT) };
}

void tl_send_cell(struct tl_context *c, enum tl_cell_kind kind, const char *name, s64 number,
		  s64 other, const char *text)
{
	const struct cell cell = { .kind = kind,
				   .number = number,
				   .other = other,
				   .name = cell_text(name),
				   .text = cell_text(text) };
	size_t size = 3 * sizeof(s64) + tl_string_record_size(cell.name) +
		      tl_string_record_size(cell.text);
	char *to;

	if (c->row_speculation) {
		tl_speculate_record(c, c->row_speculation, TL_RECORD_CELL, kind != TL_CELL_ROW,
				    size, fill_cell, &cell);
		return;
	}
	to = tl_record_open(c, TL_RECORD_CELL, size);
	if (!to)
		return;
	fill_cell(to, &cell);
	tl_record_close(c, to + size);
}

void tl_report_row(struct tl_context *c, struct tl_string table, s64 speculation)
{
	c->row_speculation = speculation;
	tl_send_cell(c, TL_CELL_ROW, table.text, 0, 0, "");
}

void tl_report_cell(struct tl_context *c, s64 kind, struct tl_string name, s64 number, s64 other,
		    struct tl_string text)
{
	tl_send_cell(c, kind, name.text, number, other, text.text);
}
