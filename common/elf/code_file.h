/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The machine code of a program or library, and where its functions start and end. */
#ifndef TAPLINE_COMMON_ELF_CODE_FILE_H
#define TAPLINE_COMMON_ELF_CODE_FILE_H

#include <elfutils/libdwfl.h>

#include "common/base.h"
#include "runtime/abi/user_abi.h"

struct arch;

struct code_range {
	uint64_t start, end;
};

static inline bool range_holds(struct code_range range, uint64_t address)
{
	return address >= range.start && address < range.end;
}

/* Which addresses the symbols have shown to be the starts of functions, and which not. */
struct known_functions {
	struct known_function {
		uint64_t address;
		bool is_function;
	} * items;
	size_t count;
};

/* Addresses are those that the file was linked at. */
struct code_file {
	const struct arch *arch;
	Dwfl_Module *module;
	Elf *elf;
	bool is_fixed; /* is always loaded at those addresses */
	Dwarf_CFI *frames[2]; /* from .eh_frame and .debug_frame; each may be NULL */
	struct code_range *ranges; /* that those describe, in order; for stripped Go, its own */
	size_t range_count;
	struct known_functions *known_functions; /* NULL for a kernel */
};

/* @module must outlive it, and be at its linked addresses. */
void code_file_init(struct code_file *file, Dwfl_Module *module, const struct arch *arch);
void code_file_deinit(struct code_file *file);

/* The function, or the piece of one, that holds @address: by its frames, or else by its symbol. */
bool code_range_at(const struct code_file *file, uint64_t address, struct code_range *range);
/* Like code_range_at(), by its frames alone, which is far quicker where there is none. */
bool listed_range_at(const struct code_file *file, uint64_t address, struct code_range *range);
/* NULL unless the file has code at @address. @size gets how much there is from there on. */
const uint8_t *code_at(const struct code_file *file, uint64_t address, size_t *size);

/* These four take any ELF file. NULL if it has no such section. */
Elf_Scn *section_named(Elf *elf, const char *name, GElf_Shdr *header);
Elf_Scn *next_section_named(Elf *elf, Elf_Scn *after, const char *name, GElf_Shdr *header);
/* False unless the file holds that byte, in a segment with all the PF_ @flags. */
bool offset_of_address(Elf *elf, uint64_t address, uint32_t flags, uint64_t *offset);
bool address_of_offset(Elf *elf, uint64_t offset, uint32_t flags, uint64_t *address);

#endif
