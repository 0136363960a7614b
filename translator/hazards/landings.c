// SPDX-License-Identifier: GPL-2.0-or-later
/* See landings.h. */
#include "translator/hazards/landings.h"

#include "translator/debuginfo/symbols.h"
#include "translator/hazards/functions.h"
#include "translator/hazards/x86_64.h"

struct landings {
	VECTOR(uint64_t) addresses; /* in order */
};

static void add_jump_labels(struct compilation *cx, struct image *image, struct landings *landings)
{
	uint64_t address = image_address_of(cx, image, "__start___jump_table");
	size_t count;
	const struct jump_label *labels = read_table(
		cx, image, "__start___jump_table", "__stop___jump_table", sizeof(*labels), &count);

	for (size_t i = 0; i < count; i++, address += sizeof(*labels))
		PUSH(cx, landings->addresses, jump_label_target(&labels[i], address));
}

/* Bytes that only look like a jump cost a probe some speed, and nothing more. */
static void add_jumps_from(struct compilation *cx, struct image *image,
			   const struct symbol *fragment, struct landings *landings)
{
	uint8_t *code = NEW_ARRAY(cx, uint8_t, fragment->size + LONGEST_REFERENCE);

	if (!image_read(image, fragment->address, code, fragment->size))
		return;
	for (size_t at = 0; at < fragment->size; at++) {
		uint64_t target = branch_target_at(code + at, fragment->address + at);

		if (target && target - fragment->address >= fragment->size)
			PUSH(cx, landings->addresses, target);
	}
}

static int compare_addresses(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* A module's fragments are in another section than their functions, so each such jump has a
 * relocation. */
static void add_relocated(struct compilation *cx, struct image *image, Elf_Scn *section,
			  const GElf_Shdr *header, struct landings *landings)
{
	Elf_Data *symbols = elf_getdata(elf_getscn(image->elf, header->sh_link), NULL);
	Elf_Scn *source = elf_getscn(image->elf, header->sh_info);
	Elf_Data *relocations = elf_getdata(section, NULL);
	GElf_Shdr code, home;
	bool is_labels = source == image_section(image, "__jump_table", &code);
	GElf_Rela entry;
	GElf_Sym symbol;

	if (!gelf_getshdr(source, &code) || !(is_labels || code.sh_flags & SHF_EXECINSTR))
		return;
	for (int i = 0; gelf_getrela(relocations, i, &entry); i++) {
		int bias = is_labels ? 0 : branch_relocation_bias(GELF_R_TYPE(entry.r_info));

		if (is_labels && entry.r_offset % sizeof(struct jump_label) !=
					 offsetof(struct jump_label, target))
			continue;
		if (gelf_getsym(symbols, (int)GELF_R_SYM(entry.r_info), &symbol) &&
		    symbol.st_shndx && gelf_getshdr(elf_getscn(image->elf, symbol.st_shndx), &home))
			PUSH(cx, landings->addresses,
			     home.sh_addr + symbol.st_value + (uint64_t)(entry.r_addend + bias));
	}
}

static void find_in_module(struct compilation *cx, struct image *image, struct landings *landings)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));) {
		if (gelf_getshdr(section, &header) && header.sh_type == SHT_RELA)
			add_relocated(cx, image, section, &header, landings);
	}
}

static void find_in_kernel(struct compilation *cx, struct image *image, struct landings *landings)
{
	symbol_list symbols = image_symbols(cx, image);

	FOR_EACH(symbol, symbols) {
		if (strstr(symbol.name, ".cold"))
			add_jumps_from(cx, image, &symbol, landings);
	}
	add_jump_labels(cx, image, landings);
}

static struct landings *find_landings(struct compilation *cx, struct image *image)
{
	struct landings *landings = NEW(cx, struct landings);

	if (image->module_name)
		find_in_module(cx, image, landings);
	else
		find_in_kernel(cx, image, landings);
	if (landings->addresses.count)
		qsort(landings->addresses.items, landings->addresses.count, sizeof(uint64_t),
		      compare_addresses);
	return landings;
}

static int compare_with_jump(const void *key, const void *item)
{
	uint64_t probe = *(const uint64_t *)key, landing = *(const uint64_t *)item;

	return landing <= probe ? 1 : -(landing >= probe + JUMP_BYTES);
}

bool may_have_hidden_landing(struct compilation *cx, struct image *image, uint64_t address)
{
	const struct symbol *function = function_symbol_at(cx, image, address);
	const struct landings *landings;

	if (!image->elf || !function || strstr(function->name, ".cold"))
		return true;
	if (!image->landings)
		image->landings = find_landings(cx, image);
	landings = image->landings;
	return landings->addresses.count &&
	       bsearch(&address, landings->addresses.items, landings->addresses.count,
		       sizeof(address), compare_with_jump);
}
