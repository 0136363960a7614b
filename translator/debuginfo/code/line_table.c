// SPDX-License-Identifier: GPL-2.0-or-later
/* Makes and caches the line tables that a module carries. */
#include "translator/debuginfo/code/line_table.h"

#include <inttypes.h>

#include "common/elf/inline_table.h"
#include "common/identity.h"
#include "runtime/abi/report_abi.h"
#include "translator/cache/cache.h"

static const char *name_source(void *image, Dwarf_Die *unit, const char *spelling)
{
	return image_source_name(((struct image *)image)->cx, image, unit, spelling);
}

struct line_table make_line_table(struct compilation *cx, struct image *image,
				  enum source_table kind, uint64_t start, uint64_t end)
{
	static const struct {
		const char *extension, *contents;
		char *(*tabulate)(const struct line_source *source, size_t *size);
		size_t empty_size;
	} kinds[] = {
		[TABLE_OF_LINES] = { "tllines1", "lines", tabulate_lines },
		[TABLE_OF_INLINES] = { "tlinlined1", "inlined calls", tabulate_inlines,
				       sizeof(struct tl_inline_table) },
	};
	const char *entry = arena_printf(cx, "indexes/%s-%" PRIx64 ".%s", image->identity, start,
					 kinds[kind].extension);
	struct line_source source = {
		.start = start, .end = end, .name_file = name_source, .namer = image
	};
	struct file_bytes bytes = cache_map(cx, entry);

	if (!bytes.data && (source.dwarf = image_dwarf(image, &source.bias))) {
		if (!image->module_name && shows_progress(cx))
			report_progress("indexing the %s of %s, once", kinds[kind].contents,
					image->path);
		bytes.data = arena_adopt(cx, kinds[kind].tabulate(&source, &bytes.size));
		if (bytes.data)
			cache_store(cx, entry, bytes.data, bytes.size);
	}
	if (!bytes.data || bytes.size == kinds[kind].empty_size)
		return (struct line_table){ 0 };
	return (struct line_table){
		.kind = kind,
		.bytes = bytes.data,
		.size = bytes.size,
		.start = start,
		.file = arena_printf(cx, "%s.lines",
				     (char *)arena_adopt(cx, digest_bytes(bytes.data, bytes.size)))
	};
}

static struct line_table kernel_table(struct compilation *cx, struct image *kernel,
				      enum source_table kind)
{
	return make_line_table(cx, kernel, kind, image_address_of(cx, kernel, "_stext"),
			       image_address_of(cx, kernel, "_etext"));
}

struct line_table kernel_line_table(struct compilation *cx, struct image *kernel)
{
	return kernel_table(cx, kernel, TABLE_OF_LINES);
}

struct line_table kernel_inline_table(struct compilation *cx, struct image *kernel)
{
	return kernel_table(cx, kernel, TABLE_OF_INLINES);
}
