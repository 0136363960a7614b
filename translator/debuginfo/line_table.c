// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * See line_table.h. In the cache, a digest follows the table, which the kernel must be able to
 * trust.
 */
#include "translator/debuginfo/line_table.h"

#include <inttypes.h>

#include "common/identity.h"
#include "runtime/kernel/lines.h"
#include "translator/cache.h"
#include "translator/leb128.h"

#define ROWS_PER_BLOCK 64

struct row {
	uint32_t distance, line, file;
	uint32_t position; /* in DWARF; of the rows at one address, the last counts */
};

struct tabulator {
	struct compilation *cx;
	struct image *image;
	uint64_t start, end;
	VECTOR(struct row) rows;
	struct string_set files;
};

static void read_unit(struct tabulator *tabulator, Dwarf_Die *unit, Dwarf_Addr bias)
{
	struct compilation *cx = tabulator->cx;
	const char *last_spelling = NULL;
	uint32_t file = 0;
	Dwarf_Lines *lines;
	size_t count;

	if (dwarf_getsrclines(unit, &lines, &count))
		return;
	for (size_t i = 0; i < count; i++) {
		Dwarf_Line *entry = dwarf_onesrcline(lines, i);
		const char *spelling = dwarf_linesrc(entry, NULL, NULL);
		Dwarf_Addr address = 0;
		bool is_end = false;
		int line = 0;

		dwarf_lineaddr(entry, &address);
		dwarf_lineendsequence(entry, &is_end);
		dwarf_lineno(entry, &line);
		if (!spelling || address + bias < tabulator->start ||
		    address + bias > tabulator->end)
			continue;
		if (spelling != last_spelling)
			file = (uint32_t)string_set_add(cx, &tabulator->files,
							image_source_name(cx, tabulator->image,
									  unit, spelling));
		last_spelling = spelling;
		PUSH(cx, tabulator->rows,
		     ((struct row){ (uint32_t)(address + bias - tabulator->start),
				    is_end ? 0 : (uint32_t)line, file,
				    is_end ? 0 : (uint32_t)tabulator->rows.count + 1 }));
	}
}

static int compare_rows(const void *left, const void *right)
{
	const struct row *a = left, *b = right;

	return a->distance != b->distance ? COMPARE(a->distance, b->distance) :
					    COMPARE(a->position, b->position);
}

static void drop_needless_rows(struct tabulator *tabulator)
{
	struct row *rows = tabulator->rows.items;
	size_t kept = 0;

	for (size_t i = 0; i < tabulator->rows.count; i++) {
		if ((i + 1 < tabulator->rows.count && rows[i + 1].distance == rows[i].distance) ||
		    (kept && rows[kept - 1].line == rows[i].line &&
		     rows[kept - 1].file == rows[i].file))
			continue;
		rows[kept++] = rows[i];
	}
	tabulator->rows.count = kept;
}

static struct line_table write_table(struct tabulator *tabulator)
{
	struct compilation *cx = tabulator->cx;
	uint32_t count = (uint32_t)((tabulator->rows.count - 1) / ROWS_PER_BLOCK + 2);
	struct tl_line_block *blocks = NEW_ARRAY(cx, struct tl_line_block, count);
	uint32_t *names = NEW_ARRAY(cx, uint32_t, tabulator->files.strings.count);
	byte_list bytes = { 0 };
	struct row last = { 0 };

	put_bytes(cx, &bytes, &count, sizeof(count));
	put_bytes(cx, &bytes, blocks, count * sizeof(*blocks));
	FOR_EACH(file, tabulator->files.strings) {
		names[file_index] = (uint32_t)bytes.count;
		put_bytes(cx, &bytes, file, strlen(file) + 1);
	}
	FOR_EACH(row, tabulator->rows) {
		if (row_index % ROWS_PER_BLOCK == 0) {
			blocks[row_index / ROWS_PER_BLOCK] =
				(struct tl_line_block){ row.distance, (uint32_t)bytes.count };
			last = (struct row){ 0 };
		}
		row.file = names[row.file];
		put_leb128(cx, &bytes, row.distance - last.distance);
		put_leb128(cx, &bytes, (int64_t)row.line - last.line);
		put_leb128(cx, &bytes, (int64_t)row.file - last.file);
		last = row;
	}
	blocks[count - 1] = (struct tl_line_block){ (uint32_t)(tabulator->end - tabulator->start),
						    (uint32_t)bytes.count };
	memcpy(bytes.items + sizeof(count), blocks, count * sizeof(*blocks));
	put_bytes(cx, &bytes, arena_adopt(cx, digest_bytes(bytes.items, bytes.count)),
		  DIGEST_LENGTH);
	return (struct line_table){ (const char *)bytes.items, bytes.count - DIGEST_LENGTH };
}

static struct line_table cached_table(struct compilation *cx, const char *entry)
{
	size_t size = 0;
	const char *bytes = cache_load(cx, entry, &size);

	if (!bytes || size <= DIGEST_LENGTH)
		return (struct line_table){ 0 };
	size -= DIGEST_LENGTH;
	return streq(arena_adopt(cx, digest_bytes(bytes, size)), bytes + size) ?
		       (struct line_table){ bytes, size } :
		       (struct line_table){ 0 };
}

struct line_table make_line_table(struct compilation *cx, struct image *image, uint64_t start,
				  uint64_t end)
{
	const char *entry =
		arena_printf(cx, "indexes/%s-%" PRIx64 ".tllines1", image->identity, start);
	struct line_table table = cached_table(cx, entry);
	struct tabulator tabulator = { cx, image, start, end };
	Dwarf_Addr bias;
	Dwarf *dwarf = image_dwarf(image, &bias);
	Dwarf_Die unit;

	if (table.bytes)
		return table;
	if (!image->module_name && shows_progress(cx))
		report_progress("indexing the lines of %s, once", image->path);
	for (Dwarf_CU *next = NULL; !dwarf_get_units(dwarf, next, &next, NULL, NULL, &unit, NULL);)
		read_unit(&tabulator, &unit, bias);
	if (!tabulator.rows.count)
		return table;
	SORT(tabulator.rows, compare_rows);
	drop_needless_rows(&tabulator);
	table = write_table(&tabulator);
	cache_store(cx, entry, table.bytes, table.size + DIGEST_LENGTH);
	return table;
}
