// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The line table marks every statement, and a line can hold many. A line is probed where its first
 * statement is, so that running the line once is one hit.
 */
#include "translator/debuginfo/lines.h"

#include "common/code/line_rows.h"
#include "translator/debuginfo/paths.h"

/* Of a line's statements, since each pair takes a search. */
#define MOST_COMPARED 16

struct statement {
	uint32_t line;
	int column;
	uint64_t address;
	size_t position; /* among the function's statements, in the order of its code */
	bool is_empty; /* another line starts at the same address, after it */
	bool is_overlaid; /* its first instruction is another line's */
};

struct line_reader {
	struct compilation *cx;
	struct image *image;
	Dwarf_Die *copy;
	const struct indexed_function *function;
	const char *file;
	Dwarf_Addr bias;
	struct line_rows rows;
	VECTOR(struct statement) statements;
};

static size_t first_row_at(const struct line_reader *reader, Dwarf_Addr address)
{
	size_t low = 0, high = reader->rows.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (reader->rows.items[middle].address < address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Under LTO, the declaration and the code are in different units, which may spell a path apart. */
static bool is_same_file(const char *a, const char *b)
{
	return a && b && (ends_with(a, b) || ends_with(b, a)) && streq(lbasename(a), lbasename(b));
}

static bool is_own_row(const struct line_reader *reader, const struct line_row *row)
{
	return !row->is_end && row->line >= reader->function->line &&
	       row->line <= reader->function->last_line &&
	       is_same_file(dwarf_linesrc(row->details, NULL, NULL), reader->file);
}

static void read_range(struct line_reader *reader, Dwarf_Addr start, Dwarf_Addr end)
{
	for (size_t i = first_row_at(reader, start);
	     i < reader->rows.count && reader->rows.items[i].address < end; i++) {
		const struct line_row *row = &reader->rows.items[i], *last;
		struct statement statement = { .line = row->line,
					       .address = row->address,
					       .position = reader->statements.count };
		bool is_statement = false;

		dwarf_linebeginstatement(row->details, &is_statement);
		dwarf_linecol(row->details, &statement.column);
		if (!is_statement || !is_own_row(reader, row))
			continue;
		last = &reader->rows.items[first_row_at(reader, row->address + 1) - 1];
		statement.is_overlaid = is_own_row(reader, last) && last->line != row->line;
		PUSH(reader->cx, reader->statements, statement);
	}
}

static int compare_statements(const void *left, const void *right)
{
	const struct statement *a = left, *b = right;

	return a->line != b->line ? COMPARE(a->line, b->line) : COMPARE(a->position, b->position);
}

static void mark_empty_statements(struct line_reader *reader)
{
	for (size_t i = reader->statements.count; i-- > 1;) {
		const struct statement *next = &reader->statements.items[i];
		struct statement *statement = &reader->statements.items[i - 1];

		statement->is_empty = statement->address == next->address &&
				      (statement->line != next->line || next->is_empty);
	}
}

/* A later statement at the first one's column is a duplicate of it, unless it just continues it. */
static bool starts_line(const struct statement *statement, const struct statement *first)
{
	return statement == first || (statement->column && statement->column == first->column &&
				      statement->position != statement[-1].position + 1 &&
				      statement->address != statement[-1].address);
}

struct line_pass {
	const struct line_reader *reader;
	const struct statement *first; /* of the line; those of earlier lines come before it */
};

/* A path that leaves the function, or goes back to an earlier line, runs the line anew. */
static bool ends_pass(void *data, uint64_t address)
{
	const struct line_pass *pass = data;
	const struct line_reader *reader = pass->reader;

	for (const struct statement *earlier = reader->statements.items; earlier < pass->first;
	     earlier++) {
		if (earlier->address + reader->bias == address)
			return true;
	}
	return !die_holds(reader->copy, address - reader->bias);
}

static bool leads_to(struct line_pass pass, const struct statement *from,
		     const struct statement *to)
{
	return code_leads_to(pass.reader->image, from->address + pass.reader->bias,
			     to->address + pass.reader->bias, ends_pass, &pass);
}

/* Whether one pass over the line meets another duplicate and then this, which is in no loop. */
static bool repeats_another(struct line_pass pass, const struct statement *statement,
			    const struct statement *end)
{
	if (end - pass.first > MOST_COMPARED)
		return false;
	for (const struct statement *other = pass.first; other < end; other++) {
		if (other != statement && starts_line(other, pass.first) &&
		    leads_to(pass, other, statement))
			return !leads_to(pass, statement, statement);
	}
	return false;
}

/*
 * An empty duplicate is mostly the end of one path where others join it, and would fire for those
 * too. So empty ones count only if the line has no other. Nor does one count that has no
 * instruction at its start, and follows another on a path.
 */
static void add_line(struct line_reader *reader, const struct statement *first,
		     const struct statement *end, line_list *lines)
{
	bool has_code = false;

	for (const struct statement *statement = first; statement < end; statement++)
		has_code |= starts_line(statement, first) && !statement->is_empty;
	for (const struct statement *statement = first; statement < end; statement++) {
		if (!starts_line(statement, first) || (has_code && statement->is_empty))
			continue;
		if (!(statement->is_empty || statement->is_overlaid) ||
		    !repeats_another((struct line_pass){ reader, first }, statement, end))
			PUSH(reader->cx, *lines,
			     ((struct line_start){ statement->line,
						   statement->address + reader->bias,
						   statement->position }));
	}
}

static line_list first_statements(struct line_reader *reader)
{
	const struct statement *statements = reader->statements.items;
	line_list lines = { 0 };

	mark_empty_statements(reader);
	SORT(reader->statements, compare_statements);
	for (size_t first = 0, end = 0; first < reader->statements.count; first = end) {
		while (end < reader->statements.count &&
		       statements[end].line == statements[first].line)
			end++;
		add_line(reader, statements + first, statements + end, &lines);
	}
	return lines;
}

static struct line_rows rows_of_unit(struct compilation *cx, struct image *image, Dwarf_Die *unit)
{
	struct line_rows *rows = dictionary_get_at(&image->line_rows, unit->addr);

	if (!rows) {
		rows = NEW(cx, struct line_rows);
		*rows = live_line_rows(unit);
		compilation_defer(cx, free, rows->items);
		dictionary_put_at(cx, &image->line_rows, unit->addr, rows);
	}
	return *rows;
}

line_list find_lines(struct compilation *cx, struct image *image,
		     const struct indexed_function *function, const struct indexed_copy *copy)
{
	Dwarf_Die die, unit, declaring_unit;
	struct line_reader reader = { cx, image, &die, function };
	Dwarf_Addr base, start, end;
	Dwarf_Addr entry;

	image_dwarf(image, &reader.bias);
	entry = copy->entry - reader.bias;
	if (!image_die(image, copy->die, &die) || !dwarf_diecu(&die, &unit, NULL, NULL))
		return (line_list){ 0 };
	reader.rows = rows_of_unit(cx, image, &unit);
	reader.file = declaring_file(&die, &declaring_unit);
	/* An inlined copy's first statements may have no instructions of their own. */
	if (!die_holds(&die, entry))
		read_range(&reader, entry, entry + 1);
	for (ptrdiff_t at = 0; (at = dwarf_ranges(&die, at, &base, &start, &end)) > 0;)
		read_range(&reader, start, end);
	return first_statements(&reader);
}

line_list lines_of_copy(struct compilation *cx, struct image *image, uint64_t die)
{
	const struct function_index *index = index_whole(cx, image);

	for (size_t i = 0; i < index->function_count; i++) {
		const struct indexed_function *function = &index->functions[i];

		for (size_t j = 0; j < function->copy_count; j++) {
			if (index->copies[function->first_copy + j].die == die)
				return find_lines(cx, image, function,
						  &index->copies[function->first_copy + j]);
		}
	}
	return (line_list){ 0 };
}
