// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds a file's code and the bounds of its functions. Stripping leaves .eh_frame, which has an
 * entry for nearly every function.
 */
#include "common/elf/code_file.h"

#include <dwarf.h>

#include "common/elf/go_functions.h"

Elf_Scn *next_section_named(Elf *elf, Elf_Scn *after, const char *name, GElf_Shdr *header)
{
	size_t names;

	if (elf_getshdrstrndx(elf, &names))
		return NULL;
	for (Elf_Scn *section = after; (section = elf_nextscn(elf, section));) {
		const char *found = gelf_getshdr(section, header) ?
					    elf_strptr(elf, names, header->sh_name) :
					    NULL;

		if (found && streq(found, name))
			return section;
	}
	return NULL;
}

Elf_Scn *section_named(Elf *elf, const char *name, GElf_Shdr *header)
{
	return next_section_named(elf, NULL, name, header);
}

static bool find_segment(Elf *elf, uint64_t place, bool is_offset, uint32_t flags,
			 GElf_Phdr *segment)
{
	for (int i = 0; gelf_getphdr(elf, i, segment); i++) {
		if (segment->p_type == PT_LOAD && (segment->p_flags & flags) == flags &&
		    place - (is_offset ? segment->p_offset : segment->p_vaddr) < segment->p_filesz)
			return true;
	}
	return false;
}

bool offset_of_address(Elf *elf, uint64_t address, uint32_t flags, uint64_t *offset)
{
	GElf_Phdr segment;

	if (!find_segment(elf, address, false, flags, &segment))
		return false;
	*offset = address - segment.p_vaddr + segment.p_offset;
	/* Code that the linker dropped is left at address 0, in the ELF header. */
	return *offset >= sizeof(Elf64_Ehdr);
}

bool address_of_offset(Elf *elf, uint64_t offset, uint32_t flags, uint64_t *address)
{
	GElf_Phdr segment;

	if (!find_segment(elf, offset, true, flags, &segment))
		return false;
	*address = offset - segment.p_offset + segment.p_vaddr;
	return true;
}

/* A kernel module has sections in place of segments. */
static const uint8_t *code_in_section(const struct code_file *file, Dwarf_Addr address,
				      size_t *size)
{
	Dwarf_Addr bias;
	Elf_Data *data =
		elf_getdata(dwfl_module_address_section(file->module, &address, &bias), NULL);

	if (!data || !data->d_buf || address >= data->d_size)
		return NULL;
	*size = data->d_size - address;
	return (const uint8_t *)data->d_buf + address;
}

const uint8_t *code_at(const struct code_file *file, uint64_t address, size_t *size)
{
	size_t file_size;
	const char *contents = elf_rawfile(file->elf, &file_size);
	GElf_Ehdr header;
	GElf_Phdr segment;

	if (gelf_getehdr(file->elf, &header) && header.e_type == ET_REL)
		return code_in_section(file, address, size);
	if (!contents || !find_segment(file->elf, address, false, PF_X, &segment) ||
	    segment.p_offset > file_size || segment.p_filesz > file_size - segment.p_offset)
		return NULL;
	*size = segment.p_filesz - (address - segment.p_vaddr);
	return (const uint8_t *)contents + segment.p_offset + (address - segment.p_vaddr);
}

static size_t encoded_size(uint8_t encoding)
{
	return (encoding & 7) == DW_EH_PE_udata4 ? sizeof(uint32_t) : sizeof(uint64_t);
}

/* Of the addresses in the entries that share the common entry at @offset. */
static uint8_t address_encoding(const uint8_t *ident, Elf_Data *data, bool is_eh, Dwarf_Off offset)
{
	Dwarf_CFI_Entry entry;
	Dwarf_Off next;
	size_t at = 0;

	if (dwarf_next_cfi(ident, data, is_eh, offset, &next, &entry) || !dwarf_cfi_cie_p(&entry))
		return DW_EH_PE_omit;
	for (const char *letter = entry.cie.augmentation;
	     *letter && at < entry.cie.augmentation_data_size; letter++) {
		if (*letter == 'R')
			return entry.cie.augmentation_data[at];
		if (*letter == 'P')
			at += encoded_size(entry.cie.augmentation_data[at]);
		at += *letter == 'P' || *letter == 'L';
	}
	return DW_EH_PE_absptr;
}

static uint64_t read_encoded(const uint8_t *bytes, uint8_t encoding)
{
	uint64_t wide;
	int32_t narrow;

	if (encoded_size(encoding) == sizeof(wide)) {
		memcpy(&wide, bytes, sizeof(wide));
		return wide;
	}
	memcpy(&narrow, bytes, sizeof(narrow));
	return encoding & DW_EH_PE_signed ? (uint64_t)narrow : (uint32_t)narrow;
}

/* libdw finds the entry for an address, but does not say how far it reaches. */
static void read_ranges(struct code_file *file, Elf_Scn *section, uint64_t address, bool is_eh)
{
	const uint8_t *ident = (const uint8_t *)elf_getident(file->elf, NULL);
	Elf_Data *data = elf_getdata(section, NULL);
	Dwarf_Off common = (Dwarf_Off)-1;
	uint8_t encoding = DW_EH_PE_omit;
	Dwarf_CFI_Entry entry;

	if (!data || !data->d_buf || data->d_type == ELF_T_CHDR)
		return;
	for (Dwarf_Off offset = 0, next; offset < data->d_size; offset = next) {
		struct code_range range;

		/* After an error, libdw moves on only if it can skip that entry. */
		next = (Dwarf_Off)-1;
		if (dwarf_next_cfi(ident, data, is_eh, offset, &next, &entry) ||
		    dwarf_cfi_cie_p(&entry))
			continue;
		if (entry.fde.CIE_pointer != common)
			encoding = address_encoding(ident, data, is_eh, entry.fde.CIE_pointer);
		common = entry.fde.CIE_pointer;
		if (encoding == DW_EH_PE_omit ||
		    (size_t)(entry.fde.end - entry.fde.start) < 2 * encoded_size(encoding))
			continue;
		range.start = read_encoded(entry.fde.start, encoding);
		if (encoding & DW_EH_PE_pcrel)
			range.start +=
				address + (uint64_t)(entry.fde.start - (uint8_t *)data->d_buf);
		range.end = range.start +
			    read_encoded(entry.fde.start + encoded_size(encoding), encoding);
		if (range.start && range.end > range.start)
			APPEND(file->ranges, file->range_count, range);
	}
}

static int compare_ranges(const void *a, const void *b)
{
	return COMPARE(((const struct code_range *)a)->start,
		       ((const struct code_range *)b)->start);
}

static void read_go_ranges(struct code_file *file)
{
	size_t count;
	AUTO_FREE struct go_function *functions = find_go_functions(file->elf, &count);

	for (size_t i = 0; i < count; i++)
		APPEND(file->ranges, file->range_count, functions[i].range);
}

void code_file_init(struct code_file *file, Dwfl_Module *module, const struct arch *arch)
{
	Elf_Scn *section;
	GElf_Shdr header;
	GElf_Ehdr file_header;
	GElf_Addr bias;

	*file = (struct code_file){ .arch = arch,
				    .module = module,
				    .elf = dwfl_module_getelf(module, &bias) };
	file->known_functions = xcalloc(1, sizeof(*file->known_functions));
	file->is_fixed = gelf_getehdr(file->elf, &file_header) && file_header.e_type == ET_EXEC;
	section = section_named(file->elf, ".eh_frame", &header);
	if (section && (file->frames[0] = dwfl_module_eh_cfi(module, &bias)))
		read_ranges(file, section, header.sh_addr, true);
	/* Opening the DWARF is what decompresses this section. */
	section = section_named(file->elf, ".debug_frame", &header);
	if (section && (file->frames[1] = dwfl_module_dwarf_cfi(module, &bias)))
		read_ranges(file, section, 0, false);
	else
		read_go_ranges(file);
	if (file->range_count)
		qsort(file->ranges, file->range_count, sizeof(*file->ranges), compare_ranges);
}

void code_file_deinit(struct code_file *file)
{
	if (file->known_functions)
		free(file->known_functions->items);
	free(file->known_functions);
	free(file->ranges);
}

static int compare_with_range(const void *key, const void *item)
{
	const struct code_range *range = item;
	uint64_t address = *(const uint64_t *)key;

	return address < range->start ? -1 : address >= range->end;
}

bool listed_range_at(const struct code_file *file, uint64_t address, struct code_range *range)
{
	const struct code_range *found = file->range_count ?
						 bsearch(&address, file->ranges, file->range_count,
							 sizeof(*found), compare_with_range) :
						 NULL;

	if (found)
		*range = *found;
	return found;
}

/* The linker joins _init() and _fini() from pieces, so they have neither frames nor a size. */
static bool joined_range_at(const struct code_file *file, uint64_t address,
			    struct code_range *range)
{
	static const char *const sections[] = { ".init", ".fini" };
	GElf_Shdr header;

	for (size_t i = 0; i < ARRAY_SIZE(sections); i++) {
		if (section_named(file->elf, sections[i], &header) &&
		    address - header.sh_addr < header.sh_size) {
			*range = (struct code_range){ header.sh_addr,
						      header.sh_addr + header.sh_size };
			return true;
		}
	}
	return false;
}

bool code_range_at(const struct code_file *file, uint64_t address, struct code_range *range)
{
	GElf_Off offset;
	GElf_Sym symbol;

	if (listed_range_at(file, address, range))
		return true;
	if (!dwfl_module_addrinfo(file->module, address, &offset, &symbol, NULL, NULL, NULL) ||
	    offset >= symbol.st_size || GELF_ST_TYPE(symbol.st_info) != STT_FUNC)
		return joined_range_at(file, address, range);
	*range = (struct code_range){ address - offset, address - offset + symbol.st_size };
	return true;
}
