// SPDX-License-Identifier: GPL-2.0-or-later
/* See line_table.h. */
#include "translator/debuginfo/line_table.h"

#include <inttypes.h>

#include "common/code/line_table.h"
#include "common/identity.h"
#include "translator/base/cache.h"

static const char *name_source(void *image, Dwarf_Die *unit, const char *spelling)
{
	return image_source_name(((struct image *)image)->cx, image, unit, spelling);
}

struct line_table make_line_table(struct compilation *cx, struct image *image, uint64_t start,
				  uint64_t end)
{
	const char *entry =
		arena_printf(cx, "indexes/%s-%" PRIx64 ".tllines1", image->identity, start);
	struct line_source source = { .start = start, end, name_source, image };
	struct file_bytes bytes = cache_map(cx, entry);

	if (!bytes.data) {
		if (!image->module_name && shows_progress(cx))
			report_progress("indexing the lines of %s, once", image->path);
		source.dwarf = image_dwarf(image, &source.bias);
		bytes.data = arena_adopt(cx, tabulate_lines(&source, &bytes.size));
		if (!bytes.data)
			return (struct line_table){ 0 };
		cache_store(cx, entry, bytes.data, bytes.size);
	}
	return (struct line_table){
		bytes.data, bytes.size, start,
		arena_printf(cx, "%s.lines",
			     (char *)arena_adopt(cx, digest_bytes(bytes.data, bytes.size)))
	};
}

struct line_table kernel_line_table(struct compilation *cx, struct image *kernel)
{
	return make_line_table(cx, kernel, image_address_of(cx, kernel, "_stext"),
			       image_address_of(cx, kernel, "_etext"));
}
