/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What Tapline needs to know of an instruction. */
#ifndef TAPLINE_COMMON_CODE_X86_64_H
#define TAPLINE_COMMON_CODE_X86_64_H

#include "common/code/code_file.h"

/* By their DWARF numbers. */
enum x86_register {
	X86_RCX = 2,
	X86_RBX = 3,
	X86_RDI = 5,
	X86_RBP = 6,
	X86_RSP = 7,
};

enum instruction_kind {
	INSTRUCTION_OTHER,
	INSTRUCTION_PADDING, /* a nop or an endbr64 */
	INSTRUCTION_FENCE, /* an lfence */
	INSTRUCTION_PUSH,
	INSTRUCTION_POP,
	INSTRUCTION_CALL,
	INSTRUCTION_JUMP,
	INSTRUCTION_SWITCH, /* a jump that is marked as going through its function's table */
	INSTRUCTION_ODD_JUMP, /* one whose condition or target a struct tl_exit cannot give */
	INSTRUCTION_RETURN,
	INSTRUCTION_TRAP, /* or a system call, which may never return */
	INSTRUCTION_ADDRESS, /* puts a fixed address in a register */
};

struct instruction {
	uint64_t address, end;
	enum instruction_kind kind;
	uint64_t target; /* of a direct branch or an INSTRUCTION_ADDRESS; else 0 */
	uint64_t slot; /* the fixed address that an indirect branch reads its target from, or 0 */
	struct tl_exit exit; /* of a jump: its condition and its operand */
	bool takes_uprobe;
};

/* False if there is no valid instruction at @address. */
bool decode_instruction(const struct code_file *file, uint64_t address,
			struct instruction *instruction);
/* Whether it leaves memory, the flags and the general registers as they were. */
bool changes_only_vectors(const struct code_file *file, uint64_t address);

/* The rest describe an instruction that is known to be valid. */
struct instruction_effects {
	unsigned int mnemonic; /* only to compare */
	bool writes_memory; /* other than the stack's frame */
	bool is_packed; /* it computes several values at once, or stores them */
};

struct instruction_effects effects_of_instruction(const struct code_file *file, uint64_t address);
/* The general register that is its first operand, or TL_NO_REGISTER. */
uint8_t register_loaded(const struct code_file *file, uint64_t address);

/* The register of a mov %reg, (%rsp), or else TL_NO_REGISTER. */
uint8_t register_put_on_top(const struct code_file *file, uint64_t address);
/* Whether it only adds a word to rsp. */
bool drops_top_word(const struct code_file *file, uint64_t address);
/* The address that a mov slot(%rip), %reg reads, or else 0. */
uint64_t slot_loaded(const struct code_file *file, uint64_t address);

/* A switch reads its table within this many instructions of its jump. */
#define LONGEST_DISPATCH 8

struct table_operand {
	uint8_t base; /* the register that holds the table's address, or TL_NO_REGISTER */
	uint64_t address; /* if there is none */
	size_t item_size;
};

/* Whether it reads an item of what could be a switch's table. */
bool reads_table(const struct code_file *file, uint64_t address, struct table_operand *table);

/* Of a general register of any width, by a name such as "r8d". False if there is none. */
bool register_named(const char *name, uint8_t *number, unsigned int *shift);

#endif
