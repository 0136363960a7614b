// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * See split_units.h. libdw has no call that gives a skeleton its unit, but opens whatever file the
 * skeleton names. So for a moment that name is a descriptor's, in a copy of the strings.
 *
 * A package is the sections of many .dwo files end to end, with an index of each unit's share. For
 * each unit in turn, the section headers in a copy of the package are narrowed to that share. libdw
 * reads them only as it opens the file.
 */
#include "translator/debuginfo/split_units.h"

#include <dwarf.h>
#include <fcntl.h>

#include "common/code/code_file.h"
#include "common/code/inflate.h"
#include "translator/debuginfo/debug_files.h"

#define LONGEST_DESCRIPTOR_PATH sizeof("/proc/self/fd/2147483647")
/* DW_SECT_ numbers. The second is only in the GNU format, which has the version 2. */
#define SECTION_INFO 1
#define SECTION_TYPES 2
#define SECTION_ABBREVIATIONS 3
#define SECTION_KINDS 9

struct share {
	uint32_t offset, size;
};

/* A header of four words, a hash table of ids, a row's number for each, and then the rows. */
struct unit_index {
	const char *bytes;
	uint32_t version, columns, units, slots;
};

struct package {
	int fd; /* of the copy */
	uint64_t headers; /* where its section headers are */
	struct unit_index code, types;
	struct dictionary rows; /* by a unit's id; each points to a uint32_t */
	struct dictionary type_shares; /* by the offset of their abbreviations */
	struct {
		size_t number; /* 0 if it has no such section */
		GElf_Shdr header;
	} sections[SECTION_KINDS];
};

struct linker {
	Elf_Data *strings, *raw_strings; /* libdw's releases read either view */
	char *original, *copy;
};

const char *split_file_name(Dwarf_Die *skeleton)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr(skeleton, DW_AT_dwo_name, &attribute) ?:
					dwarf_attr(skeleton, DW_AT_GNU_dwo_name, &attribute));
}

static void link_unit(const struct linker *linker, Dwarf_Die *skeleton, int fd)
{
	size_t place = (uintptr_t)split_file_name(skeleton) - (uintptr_t)linker->original;
	char covered[LONGEST_DESCRIPTOR_PATH];
	Dwarf_Die split;

	if (place >= linker->strings->d_size)
		return;
	memcpy(covered, linker->copy + place, sizeof(covered));
	snprintf(linker->copy + place, sizeof(covered), "/proc/self/fd/%d", fd);
	linker->strings->d_buf = linker->raw_strings->d_buf = linker->copy;
	dwarf_cu_info(skeleton->cu, NULL, NULL, NULL, &split, NULL, NULL, NULL);
	linker->strings->d_buf = linker->raw_strings->d_buf = linker->original;
	memcpy(linker->copy + place, covered, sizeof(covered));
}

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

/* Empty if it is missing or damaged. */
static struct unit_index read_index(Elf *elf, const char *name)
{
	GElf_Shdr header;
	const Elf_Data *data = elf_getdata(section_named(elf, name, &header), NULL);
	struct unit_index index = { data ? data->d_buf : NULL };

	if (!index.bytes || data->d_size < 4 * sizeof(uint32_t))
		return (struct unit_index){ 0 };
	index = (struct unit_index){ index.bytes, word_at(&index, 0), word_at(&index, 1),
				     word_at(&index, 2), word_at(&index, 3) };
	if (!index.columns || index.columns >= SECTION_KINDS ||
	    start_of_row(&index, 1 + 2 * (uint64_t)index.units) > data->d_size / sizeof(uint32_t))
		return (struct unit_index){ 0 };
	return index;
}

/* Rows count from 1. */
static struct share share_of(const struct unit_index *index, uint32_t row, uint32_t kind)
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

static struct share joined(struct share a, struct share b)
{
	uint32_t start = MIN(a.offset, b.offset);

	if (!a.size || !b.size)
		return a.size ? a : b;
	return (struct share){ start, MAX(a.offset + a.size, b.offset + b.size) - start };
}

static uint32_t kind_of_type_units(const struct package *package)
{
	return package->code.version == 2 ? SECTION_TYPES : SECTION_INFO;
}

/* Type units can be read only with the unit that they came with, whose abbreviations they use. */
static void gather_type_units(struct compilation *cx, struct package *package)
{
	for (uint32_t row = 1; row <= package->types.units; row++) {
		uint64_t key =
			share_of(&package->types, row, SECTION_ABBREVIATIONS).offset + UINT64_C(1);
		struct share *share = dictionary_get_number(&package->type_shares, key) ?:
					      NEW(cx, struct share);

		*share =
			joined(*share, share_of(&package->types, row, kind_of_type_units(package)));
		dictionary_put_number(cx, &package->type_shares, key, share);
	}
}

static void gather_rows(struct compilation *cx, struct package *package)
{
	const struct unit_index *index = &package->code;

	for (uint64_t slot = 0; slot < index->slots; slot++) {
		uint64_t id = word_at(index, 4 + 2 * slot) | (uint64_t)word_at(index, 5 + 2 * slot)
								     << 32;
		uint32_t *row = NEW(cx, uint32_t);

		*row = word_at(index, 4 + 2 * (uint64_t)index->slots + slot);
		if (*row && *row <= index->units)
			dictionary_put_number(cx, &package->rows, id, row);
	}
}

static bool write_header(const struct package *package, size_t number, const GElf_Shdr *header)
{
	return pwrite(package->fd, header, sizeof(*header),
		      (off_t)(package->headers + number * sizeof(*header))) > 0;
}

/* With an index, libdw 0.188 takes the file for no .dwo, and later ones would narrow it again. */
static void hide_section(const struct package *package, Elf *elf, const char *name)
{
	GElf_Shdr header;
	Elf_Scn *section = section_named(elf, name, &header);

	if (!section)
		return;
	header.sh_name = 0;
	write_header(package, elf_ndxscn(section), &header);
}

static void read_package(struct compilation *cx, struct package *package, Elf *elf)
{
	static const char *const names[][SECTION_KINDS] = {
		{ NULL, "info", "types", "abbrev", "line", "loc", "str_offsets", "macinfo",
		  "macro" },
		{ NULL, "info", NULL, "abbrev", "line", "loclists", "str_offsets", "macro",
		  "rnglists" },
	};
	GElf_Ehdr header;

	if (!gelf_getehdr(elf, &header))
		return;
	package->headers = header.e_shoff;
	package->code = read_index(elf, ".debug_cu_index");
	package->types = read_index(elf, ".debug_tu_index");
	for (size_t kind = 0; kind < SECTION_KINDS; kind++) {
		const char *name = names[package->code.version != 2][kind];
		Elf_Scn *section = name ? section_named(elf,
							arena_printf(cx, ".debug_%s.dwo", name),
							&package->sections[kind].header) :
					  NULL;

		package->sections[kind].number = section ? elf_ndxscn(section) : 0;
	}
	gather_rows(cx, package);
	gather_type_units(cx, package);
	hide_section(package, elf, ".debug_cu_index");
	hide_section(package, elf, ".debug_tu_index");
}

/* False unless the package has that unit. */
static bool narrow_package(const struct package *package, uint64_t id)
{
	const uint32_t *row = dictionary_get_number(&package->rows, id);
	const struct share *types;

	if (!row)
		return false;
	types = dictionary_get_number(&package->type_shares,
				      share_of(&package->code, *row, SECTION_ABBREVIATIONS).offset +
					      UINT64_C(1));
	for (uint32_t kind = 0; kind < SECTION_KINDS; kind++) {
		struct share share = share_of(&package->code, *row, kind);
		GElf_Shdr header = package->sections[kind].header;

		if (!package->sections[kind].number)
			continue;
		if (types && kind == kind_of_type_units(package))
			share = joined(share, *types);
		if ((uint64_t)share.offset + share.size > header.sh_size)
			return false;
		header.sh_offset += share.offset;
		header.sh_size = share.size;
		if (!write_header(package, package->sections[kind].number, &header))
			return false;
	}
	return true;
}

static int open_file(const char *path)
{
	return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

/* -1 if there is none. */
static int copy_of_package(const struct image *image)
{
	string_list paths = package_paths(image);

	FOR_EACH(path, paths) {
		AUTO_CLOSE int fd = open_file(path);

		if (fd >= 0)
			return inflated_copy(fd);
	}
	return -1;
}

/* In the places that libdw tries. */
static int open_split_file(const struct image *image, Dwarf_Die *skeleton)
{
	const char *name = split_file_name(skeleton), *path = image->path, *built;
	Dwarf_Attribute attribute;
	int fd;

	if (!name || name[0] == '/')
		return name ? open_file(name) : -1;
	fd = open_file(
		arena_printf(image->cx, "%.*s%s", (int)(lbasename(path) - path), path, name));
	built = dwarf_formstring(dwarf_attr(skeleton, DW_AT_comp_dir, &attribute));
	return fd < 0 && built ? open_file(arena_printf(image->cx, "%s/%s", built, name)) : fd;
}

/* Moves *@unit on to the next skeleton. False at the end. */
static bool next_skeleton(Dwarf *dwarf, Dwarf_CU **unit, Dwarf_Die *skeleton, uint64_t *id)
{
	uint8_t type;

	while (!dwarf_get_units(dwarf, *unit, unit, NULL, &type, skeleton, NULL)) {
		if (type == DW_UT_skeleton &&
		    !dwarf_cu_info(*unit, NULL, NULL, NULL, NULL, id, NULL, NULL))
			return true;
	}
	return false;
}

static void link_units(const struct image *image, Dwarf *dwarf, const struct package *package,
		       bool has_zstd)
{
	GElf_Shdr header;
	Elf_Scn *section = section_named(dwarf_getelf(dwarf), ".debug_str", &header);
	struct linker linker = { elf_getdata(section, NULL), elf_rawdata(section, NULL) };
	Dwarf_Die skeleton;
	uint64_t id;

	if (!linker.strings || !linker.raw_strings || !linker.strings->d_buf)
		return;
	linker.original = linker.strings->d_buf;
	linker.copy = xmemdup(linker.original, linker.strings->d_size,
			      linker.strings->d_size + LONGEST_DESCRIPTOR_PATH);
	for (Dwarf_CU *unit = NULL; next_skeleton(dwarf, &unit, &skeleton, &id);) {
		AUTO_CLOSE int own = -1;

		if (narrow_package(package, id))
			link_unit(&linker, &skeleton, package->fd);
		else if (has_zstd && (own = without_zstd(open_split_file(image, &skeleton))) >= 0)
			link_unit(&linker, &skeleton, own);
	}
	free(linker.copy);
}

/* One build compresses all its files alike, so the first .dwo tells of the rest. */
static bool has_zstd_units(const struct image *image, Dwarf *dwarf)
{
	Dwarf_CU *unit = NULL;
	Dwarf_Die skeleton;
	uint64_t id;
	AUTO_CLOSE int fd = next_skeleton(dwarf, &unit, &skeleton, &id) ?
				    open_split_file(image, &skeleton) :
				    -1;
	Elf *elf = fd >= 0 ? elf_begin(fd, ELF_C_READ_MMAP, NULL) : NULL;
	bool has_zstd = has_zstd_sections(elf);

	elf_end(elf);
	return has_zstd;
}

void link_split_units(const struct image *image, Dwarf *dwarf)
{
	GElf_Shdr header;
	bool is_split = section_named(dwarf_getelf(dwarf), ".debug_addr", &header);
	AUTO_CLOSE int fd = is_split ? copy_of_package(image) : -1;
	Elf *elf = fd >= 0 ? elf_begin(fd, ELF_C_READ_MMAP, NULL) : NULL;
	struct package package = { fd };
	bool has_zstd = is_split && has_zstd_units(image, dwarf);

	read_package(image->cx, &package, elf);
	if (elf || has_zstd)
		link_units(image, dwarf, &package, has_zstd);
	elf_end(elf);
}
