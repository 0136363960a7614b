// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Names the stubs of the procedure linkage table. Linkers lay stubs out in several ways, but each
 * jumps through a slot, and the slot's relocation names the function.
 */
#include "common/code/stubs.h"

#include "common/arch/arch.h"

static const char *const stub_sections[] = { ".plt", ".plt.sec", ".plt.got", ".iplt" };

struct slot {
	uint64_t address;
	const char *name;
};

struct slots {
	struct slot *items;
	size_t count;
};

bool is_in_stubs(const struct code_file *file, uint64_t address)
{
	GElf_Shdr header;

	for (size_t i = 0; i < ARRAY_SIZE(stub_sections); i++) {
		if (section_named(file->elf, stub_sections[i], &header) &&
		    address - header.sh_addr < header.sh_size)
			return true;
	}
	return false;
}

static void read_slots(Elf *elf, Elf_Scn *section, const GElf_Shdr *header, struct slots *slots)
{
	Elf_Scn *table = elf_getscn(elf, header->sh_link);
	Elf_Data *relocations = elf_getdata(section, NULL), *symbols = elf_getdata(table, NULL);
	GElf_Shdr table_header;
	GElf_Rela relocation;
	GElf_Sym symbol;

	if (!gelf_getshdr(table, &table_header))
		return;
	for (int i = 0; gelf_getrela(relocations, i, &relocation); i++) {
		struct slot slot = { .address = relocation.r_offset };

		if (GELF_R_SYM(relocation.r_info) &&
		    gelf_getsym(symbols, (int)GELF_R_SYM(relocation.r_info), &symbol) &&
		    (slot.name = elf_strptr(elf, table_header.sh_link, symbol.st_name)))
			APPEND(slots->items, slots->count, slot);
	}
}

static int compare_slots(const void *a, const void *b)
{
	return COMPARE(((const struct slot *)a)->address, ((const struct slot *)b)->address);
}

static void read_stubs(const struct code_file *file, const GElf_Shdr *header,
		       const struct slots *slots, struct stub **stubs, size_t *count)
{
	struct instruction instruction;

	for (uint64_t at = header->sh_addr;
	     at < header->sh_addr + header->sh_size && decode_instruction(file, at, &instruction);
	     at = instruction.end) {
		const struct slot *slot;
		struct stub_code code;

		if (!file->arch->read_stub(file, header, &instruction, &code))
			continue;
		slot = bsearch(&(struct slot){ .address = code.slot }, slots->items, slots->count,
			       sizeof(*slot), compare_slots);
		if (slot)
			APPEND(*stubs, *count,
			       ((struct stub){ .range = code.range, .name = slot->name }));
	}
}

struct stub *find_stubs(const struct code_file *file, size_t *count)
{
	struct slots slots = { 0 };
	struct stub *stubs = NULL;
	GElf_Shdr header;

	*count = 0;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
		if (gelf_getshdr(section, &header) && header.sh_type == SHT_RELA &&
		    header.sh_flags & SHF_ALLOC)
			read_slots(file->elf, section, &header, &slots);
	}
	if (!slots.count)
		return NULL;
	qsort(slots.items, slots.count, sizeof(*slots.items), compare_slots);
	for (size_t i = 0; i < ARRAY_SIZE(stub_sections); i++) {
		if (section_named(file->elf, stub_sections[i], &header))
			read_stubs(file, &header, &slots, &stubs, count);
	}
	free(slots.items);
	return stubs;
}
