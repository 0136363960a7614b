// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Hands libdw the split units that it cannot find. libdw has no call that gives a skeleton its
 * unit, but opens whatever file the skeleton names. So for a moment that name is a descriptor's, in
 * a copy of the strings.
 *
 * For each unit of a package in turn, the section headers in a copy of the package are narrowed to
 * that unit's share. libdw reads them only as it opens the file.
 */
#include "translator/debuginfo/elf/split_units.h"

#include <dwarf.h>
#include <fcntl.h>

#include "common/elf/code_file.h"
#include "common/elf/inflate.h"
#include "common/elf/package.h"
#include "translator/debuginfo/elf/debug_files.h"

#define LONGEST_DESCRIPTOR_PATH sizeof("/proc/self/fd/2147483647")
#define MOST_FILES_SAMPLED 64

struct package_copy {
	int fd;
	Elf *elf; /* NULL if there is no package */
	struct package parts;
	GElf_Shdr headers[SECTION_KINDS]; /* before any narrowing */
	struct dictionary type_shares; /* by the offset of their abbreviations */
};

struct linker {
	Elf_Data *strings, *raw_strings; /* libdw's releases read either view */
	char *original, *copy;
};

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
static void gather_type_units(struct compilation *cx, struct package_copy *package)
{
	const struct unit_index *index = &package->parts.types;

	for (uint32_t row = 1; row <= index->units; row++) {
		uint64_t key = share_of(index, row, SECTION_ABBREVIATIONS).offset + UINT64_C(1);
		struct share *share = dictionary_get_number(&package->type_shares, key) ?:
					      NEW(cx, struct share);

		*share = joined(*share, share_of(index, row, kind_of_type_units(&package->parts)));
		dictionary_put_number(cx, &package->type_shares, key, share);
	}
}

/* @elf is the file at @fd. */
static bool write_header(int fd, Elf *elf, Elf_Scn *section, const GElf_Shdr *header)
{
	GElf_Ehdr file;

	return gelf_getehdr(elf, &file) &&
	       pwrite(fd, header, sizeof(*header),
		      (off_t)(file.e_shoff + elf_ndxscn(section) * sizeof(*header))) > 0;
}

static void hide_section(int fd, Elf *elf, Elf_Scn *section)
{
	GElf_Shdr header;

	if (!gelf_getshdr(section, &header))
		return;
	header.sh_name = 0;
	write_header(fd, elf, section, &header);
}

static void prepare_package(struct compilation *cx, struct package_copy *package)
{
	package->parts = read_package(package->elf);
	for (size_t kind = 0; kind < SECTION_KINDS; kind++)
		gelf_getshdr(package->parts.sections[kind], &package->headers[kind]);
	gather_type_units(cx, package);
	/*
	 * With an index, libdw 0.188 takes the file for no .dwo, and later ones would narrow it
	 * again.
	 */
	hide_section(package->fd, package->elf, package->parts.code.section);
	hide_section(package->fd, package->elf, package->parts.types.section);
}

/* False unless the package has that unit. */
static bool narrow_package(const struct package_copy *package, uint64_t id)
{
	const struct unit_index *index = &package->parts.code;
	uint32_t row = row_of_unit(index, id);
	const struct share *types;

	if (!row)
		return false;
	types = dictionary_get_number(&package->type_shares,
				      share_of(index, row, SECTION_ABBREVIATIONS).offset +
					      UINT64_C(1));
	for (uint32_t kind = 0; kind < SECTION_KINDS; kind++) {
		struct share share = share_of(index, row, kind);
		GElf_Shdr header = package->headers[kind];

		if (!package->parts.sections[kind])
			continue;
		if (types && kind == kind_of_type_units(&package->parts))
			share = joined(share, *types);
		if ((uint64_t)share.offset + share.size > header.sh_size)
			return false;
		header.sh_offset += share.offset;
		header.sh_size = share.size;
		if (!write_header(package->fd, package->elf, package->parts.sections[kind],
				  &header))
			return false;
	}
	return true;
}

/* gcc gives each type unit of a .dwo a section, and libdw reads only the first of each name. */
static const char *const unit_sections[] = { ".debug_info.dwo", ".debug_types.dwo" };

static bool has_repeated_sections(Elf *elf)
{
	GElf_Shdr header;

	for (size_t i = 0; i < ARRAY_SIZE(unit_sections); i++) {
		Elf_Scn *first = section_named(elf, unit_sections[i], &header);

		if (first && next_section_named(elf, first, unit_sections[i], &header))
			return true;
	}
	return false;
}

/* Their contents go at the end of the file, as those of the first. */
static void join_sections(int fd, Elf *elf, const char *name)
{
	GElf_Shdr whole, part;
	Elf_Scn *first = section_named(elf, name, &whole);

	if (!first)
		return;
	whole.sh_offset = (GElf_Off)lseek(fd, 0, SEEK_END);
	whole.sh_size = 0;
	for (Elf_Scn *each = first; each; each = next_section_named(elf, each, name, &part)) {
		const Elf_Data *data = elf_rawdata(each, NULL);

		if (data && data->d_buf && write_all(fd, data->d_buf, data->d_size))
			whole.sh_size += data->d_size;
		if (each != first)
			hide_section(fd, elf, each);
	}
	write_header(fd, elf, first, &whole);
}

static bool needs_copy(int fd)
{
	Elf *elf = fd >= 0 ? elf_begin(fd, ELF_C_READ_MMAP, NULL) : NULL;
	bool is_unreadable = has_zstd_sections(elf) || has_repeated_sections(elf);

	elf_end(elf);
	return is_unreadable;
}

/* Of a .dwo, in a form that libdw can read; or -1. */
static int readable_copy(int fd)
{
	int copy = inflated_copy(fd);
	Elf *elf = copy >= 0 ? elf_begin(copy, ELF_C_READ_MMAP, NULL) : NULL;
	bool is_repeated = has_repeated_sections(elf);

	for (size_t i = 0; is_repeated && i < ARRAY_SIZE(unit_sections); i++)
		join_sections(copy, elf, unit_sections[i]);
	elf_end(elf);
	return copy;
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

static void link_units(const struct image *image, Dwarf *dwarf, const struct package_copy *package,
		       bool has_odd_files)
{
	GElf_Shdr header;
	Elf_Scn *section = section_named(dwarf_getelf(dwarf), ".debug_str", &header);
	struct linker linker = { .strings = elf_getdata(section, NULL),
				 .raw_strings = elf_rawdata(section, NULL) };
	Dwarf_Die skeleton;
	uint64_t id;

	if (!linker.strings || !linker.raw_strings || !linker.strings->d_buf)
		return;
	linker.original = linker.strings->d_buf;
	linker.copy = xmemdup(linker.original, linker.strings->d_size,
			      linker.strings->d_size + LONGEST_DESCRIPTOR_PATH);
	for (Dwarf_CU *unit = NULL; next_skeleton(dwarf, &unit, &skeleton, &id);) {
		AUTO_CLOSE int own = -1, copy = -1;

		if (narrow_package(package, id))
			link_unit(&linker, &skeleton, package->fd);
		else if (has_odd_files && needs_copy(own = open_split_file(image, &skeleton)) &&
			 (copy = readable_copy(own)) >= 0)
			link_unit(&linker, &skeleton, copy);
	}
	free(linker.copy);
}

/* One build writes all its files alike, so the first few tell of the rest. */
static bool any_needs_copy(const struct image *image, Dwarf *dwarf)
{
	Dwarf_CU *unit = NULL;
	Dwarf_Die skeleton;
	uint64_t id;

	for (int i = 0; i < MOST_FILES_SAMPLED && next_skeleton(dwarf, &unit, &skeleton, &id);
	     i++) {
		AUTO_CLOSE int fd = open_split_file(image, &skeleton);

		if (needs_copy(fd))
			return true;
	}
	return false;
}

void link_split_units(const struct image *image, Dwarf *dwarf)
{
	GElf_Shdr header;
	bool is_split = section_named(dwarf_getelf(dwarf), ".debug_addr", &header);
	AUTO_CLOSE int fd = is_split ? copy_of_package(image) : -1;
	struct package_copy package = { .fd = fd,
					.elf = fd >= 0 ? elf_begin(fd, ELF_C_READ_MMAP, NULL) :
							 NULL };
	bool has_odd_files = is_split && any_needs_copy(image, dwarf);

	prepare_package(image->cx, &package);
	if (package.elf || has_odd_files)
		link_units(image, dwarf, &package, has_odd_files);
	elf_end(package.elf);
}
