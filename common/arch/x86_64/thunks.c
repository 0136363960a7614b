// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Recognises thunks by their instructions, since stripping takes their names. A retpoline and a
 * return thunk differ only in what they do with their own call:
 *
 *	    call 2f
 *	1:  pause; lfence; jmp 1b
 *	2:  mov %reg, (%rsp)   or   lea 8(%rsp), %rsp
 *	    ret
 */
#include "common/arch/x86_64/x86_64.h"

#define LONGEST_THUNK 32
#define MOST_FILLERS 8

/* The first from @address on that is neither padding nor a fence. */
static bool decode_next_step(const struct code_file *file, uint64_t address,
			     struct instruction *step)
{
	for (size_t i = 0; i < MOST_FILLERS && x86_decode(file, address, step); i++) {
		if (step->kind != INSTRUCTION_PADDING && step->kind != INSTRUCTION_FENCE)
			return true;
		address = step->end;
	}
	return false;
}

static bool is_register_jump(const struct instruction *jump)
{
	return jump->kind == INSTRUCTION_JUMP && !jump->target && !jump->exit.is_stored;
}

/* @meaning gets a kind, an operand and the end of the thunk's ret. */
static bool read_retpoline(const struct code_file *file, const struct instruction *call,
			   struct instruction *meaning)
{
	struct instruction step;
	uint8_t stored;

	if (call->kind != INSTRUCTION_CALL || !call->target ||
	    !decode_next_step(file, call->target, &step) || step.kind != INSTRUCTION_OTHER)
		return false;
	stored = x86_register_put_on_top(file, step.address);
	if ((stored == TL_NO_REGISTER && !x86_drops_top_word(file, step.address)) ||
	    !decode_next_step(file, step.end, meaning) || meaning->kind != INSTRUCTION_RETURN)
		return false;
	if (stored != TL_NO_REGISTER) {
		meaning->kind = INSTRUCTION_JUMP;
		meaning->exit = (struct tl_exit){ .condition = TL_ALWAYS,
						  .base = stored,
						  .index = TL_NO_REGISTER };
	}
	return true;
}

/* Against load value injection, clang returns by pop, lfence and jmp. */
static bool read_fenced_return(const struct code_file *file, const struct instruction *pop,
			       struct instruction *meaning)
{
	struct instruction fence;

	if (pop->kind != INSTRUCTION_POP || !x86_decode(file, pop->end, &fence) ||
	    fence.kind != INSTRUCTION_FENCE || !x86_decode(file, fence.end, meaning) ||
	    !is_register_jump(meaning) ||
	    meaning->exit.base != x86_register_loaded(file, pop->address))
		return false;
	*meaning = (struct instruction){ .end = meaning->end, .kind = INSTRUCTION_RETURN };
	return true;
}

/* libdw searches all the symbols each time, and every return may lead to the same thunk. */
static bool is_named_function(const struct code_file *file, uint64_t address)
{
	struct known_functions *known = file->known_functions;
	const char *name;
	GElf_Off offset;
	GElf_Sym symbol;
	bool is_function;

	for (size_t i = 0; i < known->count; i++) {
		if (known->items[i].address == address)
			return known->items[i].is_function;
	}
	name = dwfl_module_addrinfo(file->module, address, &offset, &symbol, NULL, NULL, NULL);
	is_function = name && !offset && GELF_ST_TYPE(symbol.st_info) == STT_FUNC &&
		      !starts_with(name, "__x86_") && !starts_with(name, "__llvm_");
	APPEND(known->items, known->count, ((struct known_function){ address, is_function }));
	return is_function;
}

/*
 * One that the program supplies may be a bare jump or return. A short function can look like any
 * of them, but it may have probes of its own.
 */
static bool read_shared_thunk(const struct code_file *file, uint64_t address,
			      struct instruction *meaning)
{
	struct instruction first;

	if (!decode_next_step(file, address, &first))
		return false;
	*meaning = first;
	return (first.kind == INSTRUCTION_RETURN || is_register_jump(&first) ||
		read_retpoline(file, &first, meaning)) &&
	       !is_named_function(file, address);
}

bool x86_see_through_thunk(const struct code_file *file, struct instruction *instruction,
			   const struct instruction *previous)
{
	struct instruction meaning;

	if (instruction->kind == INSTRUCTION_JUMP) {
		if (!instruction->target ||
		    !read_shared_thunk(file, instruction->target, &meaning) ||
		    (meaning.kind == INSTRUCTION_RETURN &&
		     instruction->exit.condition != TL_ALWAYS))
			return false;
		meaning.exit.condition = instruction->exit.condition;
	} else if (read_retpoline(file, instruction, &meaning) ||
		   read_fenced_return(file, instruction, &meaning)) {
		if (meaning.end - instruction->end <= LONGEST_THUNK)
			instruction->end = meaning.end;
	} else {
		return false;
	}
	/* Older releases of gcc push the target of a jump, and have a return thunk go there. */
	if (meaning.kind == INSTRUCTION_RETURN && previous && previous->kind == INSTRUCTION_PUSH) {
		meaning.kind = INSTRUCTION_JUMP;
		meaning.exit = (struct tl_exit){ .condition = TL_ALWAYS,
						 .base = X86_RSP,
						 .index = TL_NO_REGISTER,
						 .is_stored = true,
						 .depth = sizeof(uint64_t) };
	}
	instruction->kind = meaning.kind;
	instruction->target = 0;
	instruction->exit = meaning.exit;
	return true;
}
