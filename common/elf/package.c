// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads the index of a .dwp file. */
#include "common/elf/package.h"

#include <dwarf.h>

#include "common/elf/code_file.h"

static uint32_t word_at(const struct unit_index *index, uint64_t number)
{
	uint32_t word;

	memcpy(&word, index->bytes + number * sizeof(word), sizeof(word));
	return word;
}

/* Row 0 has the columns' kinds. The rows of offsets follow it, and then those of sizes. */
static uint64_t start_of_row(const struct unit_index *index, uint64_t row)
{
	return 4 + 3 * (uint64_t)index->slots + row * index->columns;
}

static struct unit_index read_index(Elf *elf, const char *name)
{
	GElf_Shdr header;
	Elf_Scn *section = section_named(elf, name, &header);
	const Elf_Data *data = elf_getdata(section, NULL);
	struct unit_index index = { .section = section, .bytes = data ? data->d_buf : NULL };

	if (!index.bytes || data->d_size < 4 * sizeof(uint32_t))
		return (struct unit_index){ .section = section };
	index = (struct unit_index){ .section = section,
				     .bytes = index.bytes,
				     .version = word_at(&index, 0),
				     .columns = word_at(&index, 1),
				     .units = word_at(&index, 2),
				     .slots = word_at(&index, 3) };
	if (!index.columns || index.columns >= SECTION_KINDS ||
	    start_of_row(&index, 1 + 2 * (uint64_t)index.units) > data->d_size / sizeof(uint32_t))
		return (struct unit_index){ .section = section };
	return index;
}

struct package read_package(Elf *elf)
{
	static const char *const names[][SECTION_KINDS] = {
		{ NULL, "info", "types", "abbrev", "line", "loc", "str_offsets", "macinfo",
		  "macro" },
		{ NULL, "info", NULL, "abbrev", "line", "loclists", "str_offsets", "macro",
		  "rnglists" },
	};
	struct package package = { .code = read_index(elf, ".debug_cu_index"),
				   .types = read_index(elf, ".debug_tu_index") };
	GElf_Shdr header;

	for (size_t kind = 0; kind < SECTION_KINDS; kind++) {
		const char *stem = names[package.code.version != 2][kind];
		AUTO_FREE char *name = stem ? text_printf(".debug_%s.dwo", stem) : NULL;

		package.sections[kind] = name ? section_named(elf, name, &header) : NULL;
	}
	return package;
}

/* The low half of an id chooses the first slot to try, and the high half the step to the next. */
uint32_t row_of_unit(const struct unit_index *index, uint64_t id)
{
	for (uint64_t tries = 0; tries < index->slots; tries++) {
		uint64_t slot = (id + tries * (id >> 32 | 1)) & (index->slots - 1);
		uint32_t row = word_at(index, 4 + 2 * (uint64_t)index->slots + slot);

		if (!row || row > index->units)
			break;
		if (word_at(index, 4 + 2 * slot) == (uint32_t)id &&
		    word_at(index, 5 + 2 * slot) == id >> 32)
			return row;
	}
	return 0;
}

struct share share_of(const struct unit_index *index, uint32_t row, uint32_t kind)
{
	for (uint32_t i = 0; i < index->columns; i++) {
		if (word_at(index, start_of_row(index, 0) + i) == kind)
			return (struct share){
				word_at(index, start_of_row(index, row) + i),
				word_at(index,
					start_of_row(index, (uint64_t)row + index->units) + i)
			};
	}
	return (struct share){ 0 };
}

const char *split_file_name(Dwarf_Die *skeleton)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr(skeleton, DW_AT_dwo_name, &attribute) ?:
					dwarf_attr(skeleton, DW_AT_GNU_dwo_name, &attribute));
}
