// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Scans and packs tables of symbols. A packed table is the number of its entries, the entries, and
 * the names.
 */
#include "translator/debuginfo/elf/symbol_table.h"

#include "common/elf/code_file.h"

struct packed_symbols {
	uint64_t count;
	Elf64_Sym entries[];
};

static struct symbol_table if_sound(struct symbol_table table)
{
	return table.entries && table.names && table.name_bytes &&
			       !table.names[table.name_bytes - 1] ?
		       table :
		       (struct symbol_table){ 0 };
}

struct symbol_table symbol_table_in_file(Elf *elf)
{
	GElf_Shdr header;
	const Elf_Data *entries = elf_getdata(section_named(elf, ".symtab", &header), NULL);
	const Elf_Data *names = entries ? elf_getdata(elf_getscn(elf, header.sh_link), NULL) : NULL;

	if (!names || entries->d_type != ELF_T_SYM)
		return (struct symbol_table){ 0 };
	return if_sound((struct symbol_table){ .entries = entries->d_buf,
					       .count = entries->d_size / sizeof(Elf64_Sym),
					       .names = names->d_buf,
					       .name_bytes = names->d_size,
					       .elf = elf });
}

struct file_bytes pack_symbols(struct compilation *cx, symbol_list symbols)
{
	size_t size = sizeof(struct packed_symbols) + symbols.count * sizeof(Elf64_Sym);
	struct packed_symbols *packed;
	char *names, *next;

	FOR_EACH(symbol, symbols)
		size += strlen(symbol.name) + 1;
	packed = arena_allocate(cx, size);
	packed->count = symbols.count;
	next = names = (char *)(packed->entries + symbols.count);
	FOR_EACH(symbol, symbols) {
		packed->entries[symbol_index] = (Elf64_Sym){
			.st_name = (Elf64_Word)(next - names),
			.st_info = ELF64_ST_INFO(symbol.is_global ? STB_GLOBAL : STB_LOCAL,
						 symbol.is_function ? STT_FUNC : STT_NOTYPE),
			.st_shndx = SHN_ABS,
			.st_value = symbol.address,
			.st_size = symbol.size,
		};
		next = stpcpy(next, symbol.name) + 1;
	}
	return (struct file_bytes){ packed, size };
}

struct symbol_table symbol_table_in_block(struct file_bytes block)
{
	const struct packed_symbols *packed = block.data;
	size_t room = block.size - sizeof(*packed);

	if (block.size < sizeof(*packed) || packed->count > room / sizeof(Elf64_Sym))
		return (struct symbol_table){ 0 };
	return if_sound(
		(struct symbol_table){ .entries = packed->entries,
				       .count = packed->count,
				       .names = (const char *)(packed->entries + packed->count),
				       .name_bytes = room - packed->count * sizeof(Elf64_Sym) });
}

static bool is_in_memory(const struct symbol_table *table, const Elf64_Sym *entry)
{
	const Elf64_Shdr *section;

	if (entry->st_shndx >= SHN_LORESERVE)
		return ELF64_ST_TYPE(entry->st_info) != STT_FILE;
	section = elf64_getshdr(elf_getscn(table->elf, entry->st_shndx));
	return section && section->sh_flags & SHF_ALLOC;
}

symbol_list select_symbols(struct compilation *cx, const struct symbol_table *table,
			   const char *text, size_t length)
{
	const Elf64_Sym *end = table->entries + table->count;
	const char *names = table->names;
	size_t name_bytes = table->name_bytes;
	symbol_list symbols = { 0 };

	if (!length)
		RESERVE(cx, symbols, table->count);
	for (const Elf64_Sym *entry = table->entries; entry < end; entry++) {
		const char *name = entry->st_name < name_bytes ? names + entry->st_name : "";

		if (name_starts_with(name, text, length) && *name && is_in_memory(table, entry))
			PUSH(cx, symbols, symbol_of_entry(entry, name, entry->st_value));
	}
	return symbols;
}
