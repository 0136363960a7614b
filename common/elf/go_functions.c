// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Reads the functions of a Go program. The table is .gopclntab. It has a header, then a row for
 * each function and one for the end of the last. A row is an entry and the place of a record, which
 * starts with the entry again and the place of the name. Since Go 1.18 entries count from the start
 * of the code.
 */
#include "common/elf/go_functions.h"

#define MAGIC_OF_1_2 0xfffffffb
#define MAGIC_OF_1_16 0xfffffffa
#define MAGIC_OF_1_18 0xfffffff0
#define MAGIC_OF_1_20 0xfffffff1
/* After the magic come two zeroes, the size of the shortest instruction, and that of a pointer. */
#define SIZES_CHECKED 0xff00ffff
#define SIZES_OF_64_BITS 0x08000000
#define WORD sizeof(uint64_t)

struct go_table {
	const char *bytes;
	size_t size;
	uint64_t address;
	size_t field_size; /* in rows */
	uint64_t code; /* that entries count from */
	uint64_t names, rows, records; /* places in the table */
};

/* 0 for one that is outside the table. */
static uint64_t number_at(const struct go_table *table, uint64_t place, size_t size)
{
	uint64_t number = 0;

	if (place < table->size && size <= table->size - place)
		memcpy(&number, table->bytes + place, size);
	return number;
}

static uint64_t header_word(const struct go_table *table, size_t number)
{
	return number_at(table, number * WORD, WORD);
}

/* Some linkers leave the word to a relocation, and later releases of Go leave it out. */
static uint64_t start_of_code(Elf *elf, const struct go_table *table, size_t word)
{
	GElf_Shdr header;
	Elf_Data *relocations;
	GElf_Rela relocation;

	if (header_word(table, word))
		return header_word(table, word);
	relocations = elf_getdata(section_named(elf, ".rela.dyn", &header), NULL);
	for (int i = 0; gelf_getrela(relocations, i, &relocation); i++) {
		if (relocation.r_offset == table->address + word * WORD)
			return (uint64_t)relocation.r_addend;
	}
	return section_named(elf, ".text", &header) ? header.sh_addr : 0;
}

static bool read_header(Elf *elf, struct go_table *table)
{
	if ((header_word(table, 0) >> 32 & SIZES_CHECKED) != SIZES_OF_64_BITS)
		return false;
	table->field_size = WORD;
	switch ((uint32_t)header_word(table, 0)) {
	case MAGIC_OF_1_2:
		table->rows = 2 * WORD;
		break;
	case MAGIC_OF_1_16:
		table->names = header_word(table, 3);
		table->rows = table->records = header_word(table, 7);
		break;
	case MAGIC_OF_1_18:
	case MAGIC_OF_1_20:
		table->field_size = sizeof(uint32_t);
		table->code = start_of_code(elf, table, 3);
		table->names = header_word(table, 4);
		table->rows = table->records = header_word(table, 8);
		break;
	default:
		return false;
	}
	return table->rows < table->size &&
	       header_word(table, 1) < (table->size - table->rows) / (2 * table->field_size);
}

/* False unless its record agrees with its row. */
static bool read_function(const struct go_table *table, uint64_t number,
			  struct go_function *function)
{
	size_t size = table->field_size;
	uint64_t row = table->rows + number * 2 * size, entry = number_at(table, row, size);
	uint64_t record = table->records + number_at(table, row + size, size);
	uint64_t name = table->names + number_at(table, record + size, sizeof(uint32_t));

	if (number_at(table, record, size) != entry || name >= table->size ||
	    !memchr(table->bytes + name, '\0', table->size - name))
		return false;
	*function = (struct go_function){
		{ table->code + entry, table->code + number_at(table, row + 2 * size, size) },
		table->bytes + name,
	};
	return function->range.start < function->range.end;
}

/* Another linker than Go's merges the table into a section of its own, so it must be sought. */
static bool find_table(Elf *elf, const char *section, struct go_table *table)
{
	GElf_Shdr header;
	const Elf_Data *data = elf_getdata(section_named(elf, section, &header), NULL);
	struct go_function first;

	for (size_t at = 0; data && data->d_buf && at < data->d_size; at += WORD) {
		*table = (struct go_table){ .bytes = (const char *)data->d_buf + at,
					    .size = data->d_size - at,
					    .address = header.sh_addr + at };
		if (read_header(elf, table) && read_function(table, 0, &first))
			return true;
	}
	return false;
}

bool is_go_program(Elf *elf)
{
	GElf_Shdr header;

	return section_named(elf, ".go.buildinfo", &header) ||
	       section_named(elf, ".gopclntab", &header);
}

struct go_function *find_go_functions(Elf *elf, size_t *count)
{
	struct go_function *functions = NULL, function;
	struct go_table table;

	*count = 0;
	if (!is_go_program(elf) || !(find_table(elf, ".gopclntab", &table) ||
				     find_table(elf, ".data.rel.ro.gopclntab", &table) ||
				     find_table(elf, ".data.rel.ro", &table)))
		return NULL;
	for (uint64_t i = 0; i < header_word(&table, 1); i++) {
		if (read_function(&table, i, &function) && *function.name)
			APPEND(functions, *count, function);
	}
	return functions;
}
