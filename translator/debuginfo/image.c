// SPDX-License-Identifier: GPL-2.0-or-later
/* See image.h. */
#include "translator/debuginfo/image.h"

#include <bpf/btf.h>
#include <dwarf.h>
#include <errno.h>
#include <fcntl.h>

#include "common/identity.h"
#include "translator/sysroot.h"

static const Dwfl_Callbacks *search_callbacks(struct compilation *cx)
{
	Dwfl_Callbacks *callbacks = NEW(cx, Dwfl_Callbacks);

	*callbacks = (Dwfl_Callbacks){
		.find_elf = dwfl_build_id_find_elf,
		.find_debuginfo = dwfl_standard_find_debuginfo,
		.section_address = dwfl_offline_section_address,
		.debuginfo_path = NEW(cx, char *),
	};
	*callbacks->debuginfo_path =
		arena_printf(cx, ":.debug:%s/usr/lib/debug", sysroot_folder(cx));
	return callbacks;
}

static void end_session(void *session)
{
	dwfl_end(session);
}

static bool is_x86_64_program(Elf *elf)
{
	GElf_Ehdr header;

	return elf && gelf_getehdr(elf, &header) && header.e_machine == EM_X86_64 &&
	       (header.e_type == ET_EXEC || header.e_type == ET_DYN);
}

struct image *image_open(struct compilation *cx, const char *path, struct problem *problem)
{
	struct image *image = NEW(cx, struct image);
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	Dwfl *session;
	GElf_Addr bias;

	if (fd < 0) {
		problem->message = arena_printf(cx, "cannot read %s: %s", path, strerror(errno));
		problem->hint = "check the path and its permissions";
		return NULL;
	}
	session = dwfl_begin(search_callbacks(cx));
	compilation_defer(cx, end_session, session);
	image->path = path;
	image->module = dwfl_report_elf(session, path, path, fd, 0, true);
	dwfl_report_end(session, NULL, NULL);
	if (image->module)
		image->elf = dwfl_module_getelf(image->module, &bias);
	else
		close(fd);
	if (is_x86_64_program(image->elf))
		image->identity = arena_adopt(cx, elf_identity(image->elf));
	if (image->identity)
		return image;
	problem->message = arena_printf(cx, "%s is not a whole x86-64 ELF program", path);
	problem->hint = "name a compiled 64-bit program; for a script, name its interpreter";
	return NULL;
}

Dwarf *image_dwarf(const struct image *image, Dwarf_Addr *bias)
{
	return dwfl_module_getdwarf(image->module, bias);
}

symbol_list image_symbols(struct compilation *cx, struct image *image)
{
	int count = image->symbols.count ? 0 : dwfl_module_getsymtab(image->module);

	for (int i = 1; i < count; i++) {
		GElf_Sym entry;
		GElf_Addr address;
		const char *name = dwfl_module_getsym_info(image->module, i, &entry, &address, NULL,
							   NULL, NULL);

		if (name && *name && entry.st_shndx != SHN_UNDEF)
			PUSH(cx, image->symbols,
			     ((struct symbol){ name, address,
					       GELF_ST_TYPE(entry.st_info) == STT_FUNC }));
	}
	return image->symbols;
}

uint64_t image_address_of(struct compilation *cx, struct image *image, const char *name)
{
	symbol_list symbols = image_symbols(cx, image);

	FOR_EACH(symbol, symbols) {
		if (streq(symbol.name, name))
			return symbol.address;
	}
	return 0;
}

bool image_file_offset(const struct image *image, uint64_t address, bool is_code, uint64_t *offset)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(image->elf, i, &segment); i++) {
		if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz &&
		    (!is_code || segment.p_flags & PF_X)) {
			*offset = address - segment.p_vaddr + segment.p_offset;
			/* Code that the linker dropped is left at address 0, in the ELF header. */
			return *offset >= sizeof(Elf64_Ehdr);
		}
	}
	return false;
}

/* What the compiler put before "init/main.c". */
static const char *kernel_source_prefix(struct compilation *cx, struct image *image)
{
	static const char known_file[] = "init/main.c";
	Dwarf_Addr bias;
	Dwarf *dwarf = image_dwarf(image, &bias);
	const char *name = NULL;
	Dwarf_Die unit;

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

bool image_read(struct compilation *cx, struct image *image, uint64_t address, void *to,
		size_t size)
{
	size_t file_size;
	const char *contents = elf_rawfile(image->elf, &file_size);
	uint64_t offset;

	if (!image_file_offset(image, address, false, &offset) || offset + size > file_size)
		return false;
	memcpy(to, contents + offset, size);
	return true;
}

static void free_btf(void *btf)
{
	btf__free(btf);
}

struct btf *image_btf(struct compilation *cx, struct image *image)
{
	if (image->is_kernel && !image->has_sought_btf) {
		image->btf = btf__parse_elf(image->path, NULL);
		compilation_defer(cx, free_btf, image->btf);
	}
	image->has_sought_btf = true;
	return image->btf;
}

struct problem missing_debuginfo(struct compilation *cx, struct image *image, const char *what)
{
	return (struct problem){
		arena_printf(cx, "%s need the debuginfo of %s, which is missing", what,
			     image->path),
		"build it with -g, or install its -dbgsym package",
	};
}
