// SPDX-License-Identifier: GPL-2.0-or-later
/* Checks every offset, count and index in the stager's replies. */
#include "runtime/shared/table_checks.h"

#include "runtime/shared/inline_table.h"
#include "runtime/shared/line_table.h"

#define LONGEST_NUMBER_BYTES 9
#define MORE_BYTES_BIT 0x80

static bool extent_fits(struct tl_extent extent, size_t item_size, size_t size)
{
	return !extent.count || (extent.start % sizeof(u32) == 0 &&
				 extent.start + (u64)extent.count * item_size <= size);
}

static bool read_number(const u8 **next, const u8 *end, s64 *number)
{
	for (const u8 *byte = *next; byte < end && byte - *next < LONGEST_NUMBER_BYTES; byte++) {
		if (!(*byte & MORE_BYTES_BIT)) {
			*number = tl_read_leb128(next);
			return *number == (s64)(s32)*number || *number == (s64)(u32)*number;
		}
	}
	return false;
}

/* The files' names end at @names_end, with a NUL. */
static bool line_block_is_valid(const u8 *next, const u8 *end, u32 names_end)
{
	s64 distance_change, line_change, file_change, line = 0, file = 0;

	for (u32 rows = 0; next < end; rows++) {
		if (rows == TL_ROWS_PER_LINE_BLOCK || !read_number(&next, end, &distance_change) ||
		    !read_number(&next, end, &line_change) ||
		    !read_number(&next, end, &file_change))
			return false;
		line += line_change;
		file += file_change;
		if (line && (u64)file >= names_end)
			return false;
	}
	return true;
}

static bool lines_are_valid(const u8 *table, size_t size)
{
	const struct tl_line_block *blocks = (const void *)(table + sizeof(u32));
	u32 count = size >= sizeof(u32) ? *(const u32 *)table : 0, names_end;

	if (!count || sizeof(u32) + (u64)count * sizeof(*blocks) > size)
		return false;
	names_end = blocks[0].rows;
	if (!names_end || names_end > size || table[names_end - 1])
		return false;
	for (u32 i = 1; i < count; i++) {
		if (blocks[i].rows < blocks[i - 1].rows || blocks[i].rows > size ||
		    !line_block_is_valid(table + blocks[i - 1].rows, table + blocks[i].rows,
					 names_end))
			return false;
	}
	return true;
}

static bool names_are_valid(const struct tl_file_tables *tables)
{
	const struct tl_symbol *symbols = TL_TABLE(tables, symbols);
	const char *strings = TL_TABLE(tables, strings);

	if (tables->path >= tables->strings.count || strings[tables->strings.count - 1])
		return false;
	for (u32 i = 0; i < tables->symbols.count; i++) {
		if (symbols[i].name >= tables->strings.count)
			return false;
	}
	return true;
}

bool tl_file_tables_are_valid(const void *data, size_t size)
{
	const struct tl_file_tables *tables = data;

	return size >= sizeof(*tables) && tables->segments.count <= TL_MOST_SEGMENTS &&
	       extent_fits(tables->segments, sizeof(struct tl_segment), size) &&
	       extent_fits(tables->rows, sizeof(struct tl_frame_row), size) &&
	       extent_fits(tables->symbols, sizeof(struct tl_symbol), size) &&
	       extent_fits(tables->lines, 1, size) && extent_fits(tables->strings, 1, size) &&
	       names_are_valid(tables) &&
	       (!tables->lines.count ||
		lines_are_valid(TL_TABLE(tables, lines), tables->lines.count));
}

bool tl_inline_table_is_valid(const void *data, size_t size)
{
	const struct tl_inline_table *table = data;

	if (size < sizeof(*table) ||
	    size != sizeof(*table) + (u64)table->range_count * sizeof(struct tl_inline_range) +
			    (u64)table->call_count * sizeof(struct tl_inlined_call) +
			    table->name_bytes ||
	    (table->name_bytes && tl_inline_names(table)[table->name_bytes - 1]))
		return false;
	for (u32 i = 0; i < table->range_count; i++) {
		if (tl_inline_ranges(table)[i].call > table->call_count)
			return false;
	}
	for (u32 i = 0; i < table->call_count; i++) {
		const struct tl_inlined_call *call = &tl_inlined_calls(table)[i];

		if (call->name >= table->name_bytes || call->caller > i)
			return false;
	}
	return true;
}

/* Registers and conditions are checked where used, since the script's own come that way. */
bool tl_exits_are_valid(const void *data, size_t size)
{
	const struct tl_exit *exits = data;

	if (!size || size % sizeof(*exits) || size / sizeof(*exits) > TL_MOST_EXITS)
		return false;
	for (size_t i = 0; i < size / sizeof(*exits); i++) {
		if (exits[i].kind == TL_EXIT_NONE || exits[i].kind > TL_EXIT_FAR_JUMP ||
		    (s64)exits[i].offset < 0)
			return false;
	}
	return true;
}
