// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds an image's index in the cache, or has it made. */
#include "translator/debuginfo/index.h"

#include <dwarf.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "translator/cache.h"

/* Walking fewer is quicker than a visit to the cache is worth. */
#define FEWEST_UNITS_CACHED 32

struct mapping {
	void *start;
	size_t size;
};

static void unmap(void *argument)
{
	const struct mapping *mapping = argument;

	munmap(mapping->start, mapping->size);
}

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
		    (uint64_t)function->first_copy + function->copy_count > header->copy_count)
			return NULL;
	}
	return index;
}

static const char *cache_name(struct compilation *cx, const struct image *image)
{
	return arena_printf(cx, "indexes/%s.%s", image->identity, INDEX_MAGIC);
}

static struct function_index *cached_index(struct compilation *cx, const struct image *image)
{
	AUTO_CLOSE int fd = open(cache_path(cx, cache_name(cx, image)), O_RDONLY | O_CLOEXEC);
	struct mapping *mapping = NEW(cx, struct mapping);
	struct stat status;

	if (!cache_is_readable(cx) || fd < 0 || fstat(fd, &status))
		return NULL;
	mapping->size = (size_t)status.st_size;
	mapping->start = mmap(NULL, mapping->size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (mapping->start == MAP_FAILED)
		return NULL;
	compilation_defer(cx, unmap, mapping);
	return read_block(cx, mapping->start, mapping->size);
}

static unit_list all_units(struct compilation *cx, Dwarf *dwarf)
{
	unit_list units = { 0 };
	Dwarf_CU *unit = NULL;
	Dwarf_Die die;
	uint8_t type;

	while (dwarf_get_units(dwarf, unit, &unit, NULL, &type, &die, NULL) == 0) {
		if (type == DW_UT_compile)
			PUSH(cx, units, dwarf_dieoffset(&die));
	}
	return units;
}

const struct function_index *index_whole(struct compilation *cx, struct image *image)
{
	Dwarf_Addr bias;
	unit_list units;
	void *block;
	size_t size;

	if (!image->index)
		image->index = cached_index(cx, image);
	if (image->index)
		return image->index;
	units = all_units(cx, image_dwarf(image, &bias));
	if (units.count >= FEWEST_UNITS_CACHED && shows_progress(cx))
		report_progress("indexing the functions of %s, once", image->path);
	block = index_units(cx, image, units, &size);
	/* Without a cache, the next run only has to do this again. */
	if (units.count >= FEWEST_UNITS_CACHED)
		cache_store(cx, cache_name(cx, image), block, size);
	image->index = read_block(cx, block, size);
	return image->index;
}

static bool is_copy_of(const char *symbol, const char *name)
{
	return starts_with(symbol, name) && strchr(".", symbol[strlen(name)]);
}

static void add_unit(struct compilation *cx, unit_list *units, Dwarf_Off offset)
{
	FOR_EACH(unit, *units) {
		if (unit == offset)
			return;
	}
	PUSH(cx, *units, offset);
}

const struct function_index *index_for_calls(struct compilation *cx, struct image *image,
					     const char *name)
{
	Dwarf_Addr bias;
	Dwarf *dwarf = image_dwarf(image, &bias);
	symbol_list symbols;
	unit_list units = { 0 };
	Dwarf_Die unit;
	size_t size;
	void *block;

	if (!image->index)
		image->index = cached_index(cx, image);
	/* Only C's symbols are sure to be spelt as its functions are. */
	if (image->index || !image->is_kernel)
		return index_whole(cx, image);
	symbols = image_symbols(cx, image);
	FOR_EACH(symbol, symbols) {
		if (!symbol.is_function || !is_copy_of(symbol.name, name))
			continue;
		if (!dwarf_addrdie(dwarf, symbol.address - bias, &unit))
			return index_whole(cx, image);
		add_unit(cx, &units, dwarf_dieoffset(&unit));
	}
	if (!units.count)
		return index_whole(cx, image);
	block = index_units(cx, image, units, &size);
	return read_block(cx, block, size);
}
