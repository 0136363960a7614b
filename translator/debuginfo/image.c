// SPDX-License-Identifier: GPL-2.0-or-later
/* See image.h. */
#include "translator/debuginfo/image.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>

#include "common/identity.h"
#include "translator/debuginfo/debug_files.h"

static void end_session(void *session)
{
	dwfl_end(session);
}

static bool is_x86_64_file(Elf *elf, int type)
{
	GElf_Ehdr header;

	return elf && gelf_getehdr(elf, &header) && header.e_machine == EM_X86_64 &&
	       (header.e_type == ET_DYN ? ET_EXEC : header.e_type) == type;
}

/* A module has no segments to find its notes in. */
static char *identity_of(Elf *elf, int type)
{
	const void *id;
	ssize_t size = type == ET_REL ? dwelf_elf_gnu_build_id(elf, &id) : 0;

	return size > 0 ? to_hex(id, (size_t)size) : elf_identity(elf);
}

bool image_load(struct compilation *cx, struct image *image, int type, struct problem *problem)
{
	const char *path = image->path;
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	Dwfl *session;
	GElf_Addr bias;
	void **data;

	if (fd < 0) {
		problem->message = arena_printf(cx, "cannot read %s: %s", path, strerror(errno));
		problem->hint = "check the path and its permissions";
		return false;
	}
	elf_version(EV_CURRENT);
	if (type == ET_REL)
		fd = without_section_addresses(fd);
	session = dwfl_begin(search_callbacks(cx, image));
	compilation_defer(cx, end_session, session);
	image->cx = cx;
	image->module = type == ET_REL ? dwfl_report_offline(session, path, path, fd) :
					 dwfl_report_elf(session, path, path, fd, 0, true);
	dwfl_report_end(session, NULL, NULL);
	if (image->module) {
		dwfl_module_info(image->module, &data, NULL, NULL, NULL, NULL, NULL, NULL);
		*data = image;
		image->elf = dwfl_module_getelf(image->module, &bias);
	} else {
		close(fd);
	}
	image->identity = is_x86_64_file(image->elf, type) ?
				  arena_adopt(cx, identity_of(image->elf, type)) :
				  NULL;
	if (image->identity)
		return true;
	problem->message = arena_printf(cx, "%s is not a whole x86-64 %s", path,
					type == ET_REL ? "kernel module" : "ELF program");
	problem->hint =
		type == ET_REL ?
			"give a module's name, or the path of its .ko file" :
			"name a compiled 64-bit program; for a script, name its interpreter";
	return false;
}

struct image *image_open(struct compilation *cx, const char *path, struct problem *problem)
{
	struct image *image = NEW(cx, struct image);

	*image = (struct image){ path, .may_fetch = true };
	return image_load(cx, image, ET_EXEC, problem) ? image : NULL;
}

const char *image_title(struct compilation *cx, const struct image *image)
{
	if (image->module_name)
		return arena_printf(cx, "the module %s", image->module_name);
	return image->is_kernel && image->path[0] != '<' ? "the kernel" : image->path;
}

Dwarf *image_dwarf(const struct image *image, Dwarf_Addr *bias)
{
	*bias = 0;
	return image->module ? dwfl_module_getdwarf(image->module, bias) : NULL;
}

bool image_die(const struct image *image, Dwarf_Off offset, Dwarf_Die *die)
{
	Dwarf_Addr bias;

	return offset && dwarf_offdie(image_dwarf(image, &bias), offset, die);
}

bool die_entry(Dwarf_Die *copy, Dwarf_Addr *entry)
{
	Dwarf_Addr base, end;

	return !dwarf_entrypc(copy, entry) || dwarf_ranges(copy, 0, &base, entry, &end) > 0;
}

/* An installed module is in a folder like that of its source, as in kernel/fs/ext4. */
static const char *module_source_prefix(struct compilation *cx, struct image *image)
{
	const char *folder = strstr(image->path, "/kernel/"), *name = NULL, *found = NULL;
	Dwarf_Addr bias;
	Dwarf_Die *unit = dwfl_module_nextcu(image->module, NULL, &bias);

	if (unit && folder && !image->is_out_of_tree) {
		folder += strlen("/kernel");
		name = dwarf_diename(unit);
		folder = arena_copy(cx, folder, (size_t)(lbasename(folder) - folder));
		found = name ? strstr(name, folder) : NULL;
	}
	return found ? arena_copy(cx, name, (size_t)(found + 1 - name)) : "";
}

/* What the compiler put before "init/main.c". */
static const char *kernel_source_prefix(struct compilation *cx, struct image *image)
{
	static const char known_file[] = "init/main.c";
	Dwarf_Addr bias;
	Dwarf *dwarf = image_dwarf(image, &bias);
	const char *name = NULL;
	Dwarf_Die unit;

	if (image->module_name)
		return module_source_prefix(cx, image);
	if (dwarf_addrdie(dwarf, image_address_of(cx, image, "start_kernel") - bias, &unit))
		name = dwarf_diename(&unit);
	if (!name || !ends_with(name, known_file))
		return "";
	return arena_copy(cx, name, strlen(name) - strlen(known_file));
}

const char *image_source_name(struct compilation *cx, struct image *image, Dwarf_Die *unit,
			      const char *name)
{
	Dwarf_Attribute attribute;
	const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));

	if (image->is_kernel && !image->source_prefix)
		image->source_prefix = kernel_source_prefix(cx, image);
	if (image->is_kernel && starts_with(name, image->source_prefix))
		name += strlen(image->source_prefix);
	while (starts_with(name, "./"))
		name += 2;
	if (image->is_kernel || name[0] == '/' || !folder || folder[0] != '/')
		return name;
	return arena_printf(cx, "%s/%s", folder, name);
}
