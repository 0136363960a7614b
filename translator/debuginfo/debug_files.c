// SPDX-License-Identifier: GPL-2.0-or-later
/* See debug_files.h. */
#include "translator/debuginfo/debug_files.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <sys/mman.h>

#include "common/file.h"
#include "translator/base/kernel.h"
#include "translator/base/sysroot.h"

int without_section_addresses(int fd)
{
	Elf *elf = fd >= 0 ? dwelf_elf_begin(fd) : NULL;
	const char *contents;
	GElf_Ehdr header;
	GElf_Shdr section;
	int copy = -1;
	size_t size;

	for (size_t i = 1; gelf_getehdr(elf, &header) && header.e_type == ET_REL &&
			   gelf_getshdr(elf_getscn(elf, i), &section);
	     i++) {
		if (!section.sh_addr)
			continue;
		if (copy < 0 && (contents = elf_rawfile(elf, &size)) &&
		    (copy = memfd_create("module", MFD_CLOEXEC)) >= 0)
			write_all(copy, contents, size);
		section.sh_addr = 0;
		if (pwrite(copy, &section, sizeof(section),
			   (off_t)(header.e_shoff + i * sizeof(section))) < 0)
			break;
	}
	elf_end(elf);
	if (copy >= 0)
		close(fd);
	return copy >= 0 ? copy : fd;
}

/* Returns the file, or -1 unless it has the build id of @module. */
static int open_debug_file(Dwfl_Module *module, const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	Elf *elf = fd >= 0 ? dwelf_elf_begin(fd) : NULL;
	const unsigned char *wanted;
	const void *found;
	GElf_Addr unused;
	ssize_t size = elf ? dwelf_elf_gnu_build_id(elf, &found) : 0;
	bool matches = size > 0 && dwfl_module_build_id(module, &wanted, &unused) == size &&
		       !memcmp(wanted, found, (size_t)size);

	elf_end(elf);
	if (!matches)
		cleanup_close(&fd);
	return matches ? fd : -1;
}

/* libdw would find these itself, but would then keep the file as it is. */
static string_list kernel_debug_paths(const struct image *image, Dwfl_Module *module)
{
	struct compilation *cx = image->cx;
	string_list folders = debuginfo_folders(cx, cx->kernel->root), paths = { 0 };
	const unsigned char *bits;
	GElf_Addr unused;
	int size = dwfl_module_build_id(module, &bits, &unused);
	const char *id = size > 1 ? arena_adopt(cx, to_hex(bits, (size_t)size)) : "00";

	FOR_EACH(path, image->debuginfo_paths)
		PUSH(cx, paths, path);
	FOR_EACH(folder, folders)
		PUSH(cx, paths, arena_printf(cx, "%s/.build-id/%.2s/%s.debug", folder, id, id + 2));
	PUSH(cx, paths, arena_printf(cx, "%s.debug", image->path));
	return paths;
}

/* Then libdw is asking for the file that dwz has shared out, and takes what it gets on trust. */
static bool has_debug_file(Dwfl_Module *module)
{
	Dwarf_Addr bias;

	dwfl_module_info(module, NULL, NULL, NULL, &bias, NULL, NULL, NULL);
	return bias != (Dwarf_Addr)-1;
}

/* libdw's standard search ends by asking debuginfod, whose client shows progress if told to. */
static int find_debuginfo(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			  const char *file, const char *link, GElf_Word checksum, char **found)
{
	const struct image *image = *data;
	string_list paths = image->is_kernel && !has_debug_file(module) ?
				    kernel_debug_paths(image, module) :
				    (string_list){ 0 };
	int fd;

	FOR_EACH(path, paths) {
		fd = open_debug_file(module, path);
		if (fd >= 0)
			return without_section_addresses(fd);
	}
	if (getenv("DEBUGINFOD_URLS") && shows_progress(image->cx))
		setenv("DEBUGINFOD_PROGRESS", "1", false);
	fd = (image->may_fetch ? dwfl_standard_find_debuginfo : dwfl_build_id_find_debuginfo)(
		module, data, name, base, file, link, checksum, found);
	return without_section_addresses(fd);
}

const Dwfl_Callbacks *search_callbacks(struct compilation *cx, const struct image *image)
{
	Dwfl_Callbacks *callbacks = NEW(cx, Dwfl_Callbacks);
	string_list folders =
		debuginfo_folders(cx, image->is_kernel ? cx->kernel->root : sysroot_folder(cx));

	if (image->owner)
		PUSH(cx, folders, arena_printf(cx, "/proc/%d/root/usr/lib/debug", image->owner));
	*callbacks = (Dwfl_Callbacks){
		.find_elf = dwfl_build_id_find_elf,
		.find_debuginfo = find_debuginfo,
		.section_address = dwfl_offline_section_address,
		.debuginfo_path = NEW(cx, char *),
	};
	*callbacks->debuginfo_path = arena_printf(cx, ":.debug");
	FOR_EACH(folder, folders)
		*callbacks->debuginfo_path =
			arena_printf(cx, "%s:%s", *callbacks->debuginfo_path, folder);
	return callbacks;
}
