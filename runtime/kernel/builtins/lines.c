// SPDX-License-Identifier: GPL-2.0-or-later
/* Looks addresses up in the tables of shared/line_table.h. */
#include "runtime/kernel/builtins/lines.h"
#include "runtime/kernel/access/quoting.h"
#include "runtime/kernel/attach/objects.h"
#include "runtime/kernel/core/primitives.h"
#include "runtime/shared/line_table.h"
#include "runtime/shared/search.h"

struct source_line {
	s64 line, file;
};

static struct source_line find_line(const u8 *table, u64 distance)
{
	const struct tl_line_block *blocks = (const void *)(table + sizeof(u32));
	u32 count = *(const u32 *)table;
	size_t after = TL_UPPER_BOUND(blocks, count, distance, distance);
	struct source_line found = {};
	s64 reached = 0;

	if (!after || after == count)
		return found;
	for (const u8 *next = table + blocks[after - 1].rows; next < table + blocks[after].rows;) {
		reached += tl_read_leb128(&next);
		if (reached > distance)
			break;
		found.line += tl_read_leb128(&next);
		found.file += tl_read_leb128(&next);
	}
	return found;
}

bool tl_put_source_line(struct tl_sink *sink, const u8 *table, u64 distance, const char *prefix,
			u32 parts)
{
	struct source_line found = find_line(table, distance);

	if (!found.line)
		return false;
	tl_sink_text(sink, prefix);
	if (parts & TL_LINE_FILE)
		tl_sink_text(sink, (const char *)table + found.file);
	if (parts & TL_LINE_NUMBER)
		tl_sink_number(sink, parts & TL_LINE_FILE ? ":%d" : "%d", found.line);
	return true;
}

struct tl_string tl_source_line(struct tl_context *c, char *buffer, s64 address, s64 parts)
{
	struct tl_sink sink = tl_string_sink(buffer);

	for (const struct tl_line_table *lines = tl_line_tables; lines->table; lines++) {
		unsigned long base = tl_object_base(lines->object);

		if (base != TL_ABSENT &&
		    tl_put_source_line(&sink, lines->table, address - base - lines->start, "",
				       parts))
			return tl_sink_string(buffer, &sink);
	}
	tl_sink_number(&sink, "0x%x", address);
	return tl_sink_string(buffer, &sink);
}
