// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads a module's relocations and the kernel's table of jump labels. */
#include "translator/debuginfo/code/references.h"

/* The kernel's struct jump_entry. Each member is relative to itself. */
struct jump_entry {
	int32_t code, target;
	int64_t key;
};

void *read_table(struct compilation *cx, struct image *image, const char *start, const char *stop,
		 size_t item_size, size_t *count)
{
	uint64_t address = image_address_of(cx, image, start);
	uint64_t size = image_address_of(cx, image, stop) - address;
	void *table = address && size <= LARGEST_TABLE_BYTES ? arena_allocate(cx, size) : NULL;

	*count = table && image_read(image, address, table, size) ? size / item_size : 0;
	return table;
}

/* Adds those in @section to symbols that the module defines. libdw has laid its sections out. */
static void add_relocations(struct compilation *cx, Elf *elf, Elf_Scn *section,
			    const GElf_Shdr *header, reference_list *references)
{
	Elf_Data *symbols = elf_getdata(elf_getscn(elf, header->sh_link), NULL);
	Elf_Data *relocations = elf_getdata(section, NULL);
	GElf_Shdr source, home;
	GElf_Rela entry;
	GElf_Sym symbol;

	if (!gelf_getshdr(elf_getscn(elf, header->sh_info), &source))
		return;
	for (int i = 0; gelf_getrela(relocations, i, &entry); i++) {
		bool is_branch = source.sh_flags & SHF_EXECINSTR &&
				 cx->arch->relocation_kind(GELF_R_TYPE(entry.r_info)) ==
					 RELOCATION_RELATIVE;
		int bias = is_branch ? cx->arch->relative_addend_bias : 0;

		if (gelf_getsym(symbols, (int)GELF_R_SYM(entry.r_info), &symbol) &&
		    symbol.st_shndx && gelf_getshdr(elf_getscn(elf, symbol.st_shndx), &home))
			PUSH(cx, *references,
			     ((struct reference){ source.sh_addr + entry.r_offset,
						  home.sh_addr + symbol.st_value +
							  (uint64_t)(entry.r_addend + bias),
						  is_branch }));
	}
}

/* Of the section @only, or of all the code if that is NULL. */
static reference_list list_relocations(struct compilation *cx, Elf *elf, const Elf_Scn *only)
{
	reference_list references = { 0 };
	GElf_Shdr header, code;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		Elf_Scn *source = gelf_getshdr(section, &header) && header.sh_type == SHT_RELA ?
					  elf_getscn(elf, header.sh_info) :
					  NULL;

		if (gelf_getshdr(source, &code) &&
		    (only ? source == only : code.sh_flags & SHF_EXECINSTR))
			add_relocations(cx, elf, section, &header, &references);
	}
	return references;
}

reference_list list_relocated_references(struct compilation *cx, struct image *image)
{
	return image->module_name ? list_relocations(cx, image->elf, NULL) : (reference_list){ 0 };
}

static reference_list list_labels_of_module(struct compilation *cx, struct image *image)
{
	GElf_Shdr header;
	const Elf_Scn *table = image_section(image, "__jump_table", &header);
	reference_list labels = { 0 },
		       members = table ? list_relocations(cx, image->elf, table) : labels;
	uint64_t code = 0;

	FOR_EACH(member, members) {
		size_t offset = (member.from - header.sh_addr) % sizeof(struct jump_entry);

		if (offset == offsetof(struct jump_entry, code))
			code = member.to;
		else if (offset == offsetof(struct jump_entry, target))
			PUSH(cx, labels, ((struct reference){ code, member.to, true }));
	}
	return labels;
}

static reference_list list_labels_of_kernel(struct compilation *cx, struct image *image)
{
	uint64_t at = image_address_of(cx, image, "__start___jump_table");
	reference_list labels = { 0 };
	size_t count;
	const struct jump_entry *entries = read_table(
		cx, image, "__start___jump_table", "__stop___jump_table", sizeof(*entries), &count);

	for (size_t i = 0; i < count; i++, at += sizeof(*entries))
		PUSH(cx, labels,
		     ((struct reference){ at + (uint64_t)entries[i].code,
					  at + offsetof(struct jump_entry, target) +
						  (uint64_t)entries[i].target,
					  true }));
	return labels;
}

reference_list list_jump_labels(struct compilation *cx, struct image *image)
{
	return image->module_name ? list_labels_of_module(cx, image) :
				    list_labels_of_kernel(cx, image);
}
