// SPDX-License-Identifier: GPL-2.0-or-later
/* Targets for the tables that the stager makes of a program, and the module's check of them. */
#include "common/code/exits.h"
#include "runtime/shared/inline_table.h"
#include "runtime/shared/line_table.h"
#include "runtime/shared/table_checks.h"
#include "stager/symbols/file_tables.h"
#include "testsuite/fuzz/fuzz.h"
#include "translator/debuginfo/elf/image.h"

#define MOST_FUNCTIONS_FOLLOWED 64

static void read_lines(const u8 *table)
{
	const struct tl_line_block *blocks = (const void *)(table + sizeof(u32));

	for (u32 i = 1; i < *(const u32 *)table; i++) {
		s64 line = 0, file = 0;

		for (const u8 *next = table + blocks[i - 1].rows; next < table + blocks[i].rows;) {
			tl_read_leb128(&next);
			line += tl_read_leb128(&next);
			file += tl_read_leb128(&next);
			if (line)
				fputs((const char *)table + file, stderr);
		}
	}
}

static void read_inlines(const struct tl_inline_table *table)
{
	for (u32 i = 0; i < table->range_count; i++) {
		for (const struct tl_inlined_call *call =
			     tl_inlined_call_at(table, tl_inline_ranges(table)[i].distance);
		     call; call = tl_inlined_call(table, call->caller))
			fputs(tl_inline_names(table) + call->name, stderr);
	}
}

/* Reads all that the module might of what passes, in a block with no byte to spare. */
void fuzz_table_checks(char *data, size_t size)
{
	AUTO_FREE struct tl_file_tables *tables = xmemdup(data, size, size);
	const struct tl_symbol *symbols;
	const char *strings;

	tl_exits_are_valid(tables, size);
	if (tl_inline_table_is_valid(tables, size))
		read_inlines((const void *)tables);
	if (!tl_file_tables_are_valid(tables, size))
		return;
	strings = TL_TABLE(tables, strings);
	symbols = TL_TABLE(tables, symbols);
	fputs(strings + tables->path, stderr);
	for (u32 i = 0; i < tables->symbols.count; i++)
		fputs(strings + symbols[i].name, stderr);
	fwrite(TL_TABLE(tables, segments), sizeof(struct tl_segment), tables->segments.count,
	       stderr);
	fwrite(TL_TABLE(tables, rows), sizeof(struct tl_frame_row), tables->rows.count, stderr);
	if (tables->lines.count)
		read_lines(TL_TABLE(tables, lines));
}

static void follow_exits(const struct code_file *file)
{
	for (size_t i = 0; i < MIN(file->range_count, MOST_FUNCTIONS_FOLLOWED); i++) {
		struct exit_list exits = { 0 };

		if (!find_exits(file, file->ranges[i].start, &exits))
			tl_exits_are_valid(exits.items, exits.count * sizeof(*exits.items));
		find_loops(file, file->ranges[i].start, &exits);
		free(exits.items);
	}
}

/* A program. Its tables go to standard output, from where seeds.py takes them. */
void fuzz_file_tables(char *data, size_t size)
{
	struct image image = { "input" };
	struct translation translation;
	struct compilation *cx = &translation.cx;
	struct problem problem;
	AUTO_FREE char *tables = NULL, *inlines = NULL;

	save_file(image.path, data, size);
	translation_init(&translation, "script.stp");
	if (image_load(cx, &image, ET_EXEC, &problem)) {
		struct line_source source = { 0 };

		follow_exits(image_code(cx, &image));
		source.dwarf = dwfl_module_getdwarf(image.module, &source.bias);
		inlines = make_inline_table(image.code, source, &size);
		if (inlines)
			fuzz_table_checks(inlines, size);
		tables = make_file_tables(image.code, source, image.path,
					  TL_NEED_TABLES | TL_NEED_INTERNED, &size);
	}
	if (tables) {
		fwrite(tables, size, 1, stdout);
		fflush(stdout);
		fuzz_table_checks(tables, size);
	}
	translation_deinit(&translation);
}
