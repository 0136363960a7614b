// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds a program's separate, shared and split debug files through the symbol server. */
#include "stager/symbols/parser_dwarf.h"

#include <assert.h>
#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <zlib.h>

#include "common/elf/inflate.h"
#include "common/elf/package.h"
#include "common/elf/split_ranges.h"
#include "common/file.h"
#include "stager/sandbox/sandbox.h"
#include "stager/symbols/debug_search.h"

static_assert(sizeof(struct debug_request) <= LONGEST_SANDBOX_REQUEST, "a request is one message");

struct debug_file {
	Elf *elf; /* NULL if there is none */
	struct inflation *inflation;
};

struct split_finder {
	const char *program;
	bool has_sought_package;
	struct debug_file package_file, own_file;
	struct package package;
	Elf_Data wholes[SECTION_KINDS]; /* the package's sections before any narrowing */
	Dwarf *dwarf;
};

static struct debug_file map_debug_file(int fd)
{
	struct debug_file file;

	file.elf = inflated_elf(fd, &file.inflation);
	cleanup_close(&fd);
	return file;
}

/* Without a build id, the checksum in the link tells. */
static bool is_wanted(int fd, const struct debug_request *request, GElf_Word checksum)
{
	Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	const void *bytes;
	size_t size;
	bool matches;

	if (request->build_id_size)
		matches = elf && dwelf_elf_gnu_build_id(elf, &bytes) == request->build_id_size &&
			  !memcmp(bytes, request->build_id, request->build_id_size);
	else
		matches = (bytes = elf_rawfile(elf, &size)) &&
			  (!checksum || crc32_z(0, bytes, size) == checksum);
	elf_end(elf);
	return matches;
}

/* Asks again until it gets the right file. Returns -1 if there is none. */
static int ask_for_file(struct debug_request *request, GElf_Word checksum)
{
	int fd;

	while ((fd = sandbox_ask_for_file(request, sizeof(*request))) >= 0 &&
	       !is_wanted(fd, request, checksum)) {
		close(fd);
		request->is_repeated = true;
	}
	return fd;
}

static struct debug_request request_for(const char *link, const void *id, ssize_t id_size)
{
	struct debug_request request = { 0 };

	if (id_size > 0 && id_size <= LONGEST_BUILD_ID) {
		request.build_id_size = (uint8_t)id_size;
		memcpy(request.build_id, id, request.build_id_size);
	}
	snprintf(request.link, sizeof(request.link), "%s", link ? link : "");
	return request;
}

/* Once libdwfl has the debuginfo, it calls again for dwz's file, which attach_shared() sees to. */
static int find_debuginfo(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			  const char *file, const char *link, GElf_Word checksum, char **found)
{
	struct debug_file *late = *data;
	struct debug_request request;
	const unsigned char *id;
	Dwarf_Addr bias;
	int id_size, fd;

	dwfl_module_info(module, NULL, NULL, NULL, &bias, NULL, NULL, NULL);
	if (bias != (Dwarf_Addr)-1)
		return -1;
	id_size = dwfl_module_build_id(module, &id, &bias);
	request = request_for(link, id, id_size);
	fd = ask_for_file(&request, checksum);
	if (!late || fd < 0)
		return fd;
	*late = map_debug_file(fd);
	return -1;
}

const Dwfl_Callbacks parser_callbacks = { dwfl_build_id_find_elf, find_debuginfo,
					  dwfl_offline_section_address };

static void attach_shared(Dwarf *dwarf)
{
	const char *link;
	const void *id;
	ssize_t id_size = dwelf_dwarf_gnu_debugaltlink(dwarf, &link, &id);
	struct debug_request request;
	Elf *elf;

	if (id_size <= 0)
		return;
	request = request_for(link, id, id_size);
	request.is_shared = true;
	elf = map_debug_file(ask_for_file(&request, 0)).elf;
	if (elf)
		dwarf_setalt(dwarf, dwarf_begin_elf(elf, DWARF_C_READ, NULL));
}

static void hide_from_libdw(Elf_Scn *section)
{
	GElf_Shdr header;

	if (!gelf_getshdr(section, &header))
		return;
	header.sh_name = 0;
	gelf_update_shdr(section, &header);
}

static void open_package(struct split_finder *finder)
{
	AUTO_FREE char *name = text_printf("%s.dwp", lbasename(finder->program));
	struct debug_request request = request_for(name, NULL, 0);

	finder->has_sought_package = true;
	finder->package_file = map_debug_file(ask_for_file(&request, 0));
	finder->package = read_package(finder->package_file.elf);
	hide_from_libdw(finder->package.code.section);
	hide_from_libdw(finder->package.types.section);
	for (size_t kind = 0; kind < SECTION_KINDS; kind++) {
		const Elf_Data *data = elf_getdata(finder->package.sections[kind], NULL);

		if (data && data->d_buf)
			finder->wholes[kind] = *data;
	}
}

static bool find_in_package(struct split_finder *finder, Dwarf_Die *skeleton,
			    struct split_unit *unit)
{
	uint64_t id = 0;
	uint32_t row;

	if (!finder->has_sought_package)
		open_package(finder);
	dwarf_cu_info(skeleton->cu, NULL, NULL, NULL, NULL, &id, NULL, NULL);
	row = row_of_unit(&finder->package.code, id);
	if (!row)
		return false;
	for (uint32_t kind = 0; kind < SECTION_KINDS; kind++) {
		struct share share = share_of(&finder->package.code, row, kind);
		const Elf_Data *whole = &finder->wholes[kind];

		if (!whole->d_buf)
			continue;
		if ((uint64_t)share.offset + share.size > whole->d_size)
			return false;
		redirect_section(finder->package.sections[kind],
				 (char *)whole->d_buf + share.offset, share.size);
	}
	finder->dwarf = dwarf_begin_elf(finder->package_file.elf, DWARF_C_READ, NULL);
	return find_split_unit(skeleton, finder->dwarf, unit);
}

static void forget_unit(struct split_finder *finder)
{
	dwarf_end(finder->dwarf);
	elf_end(finder->own_file.elf);
	inflation_destroy(finder->own_file.inflation);
	finder->dwarf = NULL;
	finder->own_file = (struct debug_file){ 0 };
}

/* gcc gives each type unit a section, before that of the code, and libdw reads only the first. */
static void hide_type_units(Elf *elf)
{
	static const char name[] = ".debug_info.dwo";
	GElf_Shdr header;

	for (Elf_Scn *section = section_named(elf, name, &header), *next;
	     section && (next = next_section_named(elf, section, name, &header)); section = next)
		hide_from_libdw(section);
}

static bool find_in_file(struct split_finder *finder, const char *path, Dwarf_Die *skeleton,
			 struct split_unit *unit)
{
	struct debug_request request = request_for(path, NULL, 0);

	request.is_shared = *path == '/';
	for (;; request.is_repeated = true) {
		forget_unit(finder);
		finder->own_file = map_debug_file(sandbox_ask_for_file(&request, sizeof(request)));
		if (!finder->own_file.elf)
			return false;
		hide_type_units(finder->own_file.elf);
		finder->dwarf = dwarf_begin_elf(finder->own_file.elf, DWARF_C_READ, NULL);
		if (find_split_unit(skeleton, finder->dwarf, unit))
			return true;
	}
}

/* Looks in the package, where the unit was built, and among the program's debug files. */
static bool find_split(void *finder, Dwarf_Die *skeleton, struct split_unit *unit)
{
	const char *name = split_file_name(skeleton), *folder = unit_folder(skeleton);
	AUTO_FREE char *built = name && *name != '/' && folder ? concat(folder, "/", name, NULL) :
								 NULL;

	forget_unit(finder);
	return find_in_package(finder, skeleton, unit) ||
	       (built && find_in_file(finder, built, skeleton, unit)) ||
	       (name && find_in_file(finder, name, skeleton, unit));
}

/* libdwfl lets us decompress only the file that it takes the symbols from, so we open any other. */
struct line_source open_parser_dwarf(Dwfl_Module *module)
{
	struct split_finder *finder = xcalloc(1, sizeof(*finder));
	struct line_source source = { .find_split = find_split, .finder = finder };
	struct debug_file late = { 0 };
	void **data;

	finder->program = dwfl_module_info(module, &data, NULL, NULL, NULL, NULL, NULL, NULL);
	inflate_module(module, false);
	*data = &late;
	source.dwarf = dwfl_module_getdwarf(module, &source.bias);
	*data = NULL;
	if (late.elf)
		source.dwarf = dwarf_begin_elf(late.elf, DWARF_C_READ, NULL);
	if (source.dwarf)
		attach_shared(source.dwarf);
	return source;
}
