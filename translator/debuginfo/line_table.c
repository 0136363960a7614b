// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * See line_table.h. In the cache, a digest follows the table, which the kernel must be able to
 * trust.
 */
#include "translator/debuginfo/line_table.h"

#include <inttypes.h>

#include "common/code/line_table.h"
#include "common/identity.h"
#include "translator/cache.h"

static const char *name_source(void *image, Dwarf_Die *unit, const char *spelling)
{
	return image_source_name(((struct image *)image)->cx, image, unit, spelling);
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
	struct line_source source = { .start = start, end, name_source, image };
	char *bytes;

	table.start = start;
	if (table.bytes)
		return table;
	if (!image->module_name && shows_progress(cx))
		report_progress("indexing the lines of %s, once", image->path);
	source.dwarf = image_dwarf(image, &source.bias);
	bytes = tabulate_lines(&source, &table.size);
	if (!bytes)
		return table;
	bytes = arena_adopt(cx, xrealloc(bytes, table.size + DIGEST_LENGTH));
	memcpy(bytes + table.size, arena_adopt(cx, digest_bytes(bytes, table.size)), DIGEST_LENGTH);
	cache_store(cx, entry, bytes, table.size + DIGEST_LENGTH);
	table.bytes = bytes;
	return table;
}

struct line_table kernel_line_table(struct compilation *cx, struct image *kernel)
{
	return make_line_table(cx, kernel, image_address_of(cx, kernel, "_stext"),
			       image_address_of(cx, kernel, "_etext"));
}
