// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds an image's index in the cache, or has it made. */
#include "translator/debuginfo/index/index.h"

#include <dwarf.h>

#include "translator/cache/cache.h"

/* Walking fewer is quicker than a visit to the cache is worth. */
#define FEWEST_UNITS_CACHED 32
#define FEWEST_BYTES_CACHED (256 << 10)

/* NULL if the block is damaged. */
static struct function_index *read_block(struct compilation *cx, const void *block, size_t size)
{
	const struct index_header *header = block;
	struct function_index *index = NEW(cx, struct function_index);

	if (size < sizeof(*header) ||
	    memcmp(header->magic, INDEX_MAGIC, sizeof(header->magic)) != 0 ||
	    size != sizeof(*header) + header->function_count * sizeof(*index->functions) +
			    header->copy_count * sizeof(*index->copies) + header->string_bytes ||
	    ((const char *)block)[size - 1])
		return NULL;
	index->functions = (const struct indexed_function *)(header + 1);
	index->function_count = header->function_count;
	index->copies = (const struct indexed_copy *)(index->functions + header->function_count);
	index->strings = (const char *)(index->copies + header->copy_count);
	for (size_t i = 0; i < index->function_count; i++) {
		const struct indexed_function *function = &index->functions[i];

		if (function->name >= header->string_bytes ||
		    function->file >= header->string_bytes ||
		    function->linkage >= header->string_bytes ||
		    function->included >= header->string_bytes ||
		    (uint64_t)function->first_copy + function->copy_count > header->copy_count)
			return NULL;
	}
	return index;
}

static const char *cache_name(struct compilation *cx, const struct image *image)
{
	return arena_printf(cx, "indexes/%s.%s", image_cache_key(cx, image), INDEX_MAGIC);
}

static struct function_index *cached_index(struct compilation *cx, const struct image *image)
{
	struct file_bytes block = cache_map(cx, cache_name(cx, image));

	return read_block(cx, block.data, block.size);
}

bool can_be_indexed(struct compilation *cx, struct image *image)
{
	if (!image->is_kernel && !image->index && image_shows_dwarf(cx, image))
		image->index = cached_index(cx, image);
	return image->index || image_has_dwarf(image);
}

const struct function_index *index_whole(struct compilation *cx, struct image *image)
{
	die_list units;
	void *block;
	size_t size;

	if (!image->index)
		image->index = cached_index(cx, image);
	if (image->index)
		return image->index;
	units = image_units(cx, image, false);
	if (units.count >= FEWEST_UNITS_CACHED && shows_progress(cx))
		report_progress("indexing the functions of %s, once", image->path);
	block = index_units(cx, image, units, &size);
	/* Without a cache, the next run only has to do this again. */
	if ((units.count >= FEWEST_UNITS_CACHED || size >= FEWEST_BYTES_CACHED) &&
	    !image->has_missing_units)
		cache_store(cx, cache_name(cx, image), block, size);
	image->index = read_block(cx, block, size);
	return image->index;
}

static void add_unit(struct compilation *cx, die_list *units, Dwarf_Die added)
{
	FOR_EACH(unit, *units) {
		if (unit.addr == added.addr)
			return;
	}
	PUSH(cx, *units, added);
}

const struct function_index *index_for_calls(struct compilation *cx, struct image *image,
					     const char *name)
{
	Dwarf_Addr bias;
	symbol_list symbols;
	die_list units = { 0 };
	Dwarf_Die unit;
	size_t size;
	void *block;

	if (!image->index)
		image->index = cached_index(cx, image);
	/* Only C's symbols are sure to be spelt as its functions are. */
	if (image->index || !image->is_kernel)
		return index_whole(cx, image);
	image_dwarf(image, &bias);
	symbols = symbols_starting_with(cx, image, name);
	FOR_EACH(symbol, symbols) {
		if (!symbol.is_function || !strchr(".", symbol.name[strlen(name)]))
			continue;
		if (!unit_at_address(image, symbol.address - bias, &unit))
			return index_whole(cx, image);
		add_unit(cx, &units, unit);
	}
	if (!units.count)
		return index_whole(cx, image);
	block = index_units(cx, image, units, &size);
	return read_block(cx, block, size);
}
