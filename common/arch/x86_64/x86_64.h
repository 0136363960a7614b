/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The table for x86-64, and the functions behind it. struct arch has their contracts. */
#ifndef TAPLINE_COMMON_ARCH_X86_64_X86_64_H
#define TAPLINE_COMMON_ARCH_X86_64_X86_64_H

#include "common/arch/arch.h"

/* By their DWARF numbers. */
enum x86_register {
	X86_RAX,
	X86_RDX,
	X86_RCX,
	X86_RBX,
	X86_RSI,
	X86_RDI,
	X86_RBP,
	X86_RSP,
	X86_R8,
	X86_R9,
	X86_R10,
	X86_R11,
};

/* The size of a call or a jump with a distance of 32 bits, and so of ftrace's hook. */
#define X86_BRANCH_BYTES 5
#define X86_SHORT_JUMP_BYTES 2

extern const struct arch x86_64_arch;

/* decode.c */
bool x86_decode(const struct code_file *file, uint64_t address, struct instruction *instruction);
bool x86_changes_only_vectors(const struct code_file *file, uint64_t address);
struct instruction_effects x86_effects(const struct code_file *file, uint64_t address);
uint8_t x86_register_loaded(const struct code_file *file, uint64_t address);
bool x86_reads_table(const struct code_file *file, uint64_t address, struct table_operand *table);
struct entry_hook x86_entry_hook(const uint8_t *code, uint64_t function);
/* Returns the register of a mov %reg, (%rsp), or else TL_NO_REGISTER. */
uint8_t x86_register_put_on_top(const struct code_file *file, uint64_t address);
/* Whether the instruction only adds a word to rsp. */
bool x86_drops_top_word(const struct code_file *file, uint64_t address);
/* Returns the address that a mov slot(%rip), %reg reads, or else 0. */
uint64_t x86_slot_loaded(const struct code_file *file, uint64_t address);
/* Finds a general register of any width, by a name such as "r8d". */
bool x86_register_named(const char *name, uint8_t *number, unsigned int *shift);

/* register_use.c */
struct register_use x86_register_use(const struct code_file *file, uint64_t address,
				     uint8_t number);
/* references.c */
void x86_scan_references(const struct reference_scan *scan);
/* thunks.c */
bool x86_see_through_thunk(const struct code_file *file, struct instruction *instruction,
			   const struct instruction *previous);
/* stubs.c */
bool x86_read_stub(const struct code_file *file, const GElf_Shdr *section,
		   const struct instruction *instruction, struct stub_code *stub);
/* frame_rows.c */
struct tl_frame_row x86_frame_row(const struct code_file *file, uint64_t address, uint64_t *end);

#endif
