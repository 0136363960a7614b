// SPDX-License-Identifier: GPL-2.0-or-later
/* The System V calling convention, less its vector registers, which probes do not get. */
#include <sys/param.h>

#include "translator/debuginfo/location.h"

#define WORD 8
#define LARGEST_IN_REGISTERS 16
#define VECTOR_REGISTERS 8
#define CALL_OPCODE 0xe8
#define CALL_BYTES 5

/* By their DWARF numbers: rdi, rsi, rdx, rcx, r8 and r9; rax and rdx. */
static const uint8_t parameter_registers[] = { 5, 4, 1, 2, 8, 9 };
static const uint8_t result_registers[] = { 0, 1 };

/* Of each word of a value. When two meet, the later in this list wins. */
enum word_class {
	WORD_EMPTY,
	WORD_VECTOR,
	WORD_INTEGER,
	WORD_MEMORY,
};

struct passing {
	enum word_class words[LARGEST_IN_REGISTERS / WORD];
	uint64_t integers, vectors; /* how many of each kind of register it takes */
	bool is_in_memory, is_by_address;
};

static void classify(struct compilation *cx, struct ctype *type, uint64_t offset,
		     struct passing *passing, unsigned int *entered)
{
	enum word_class class = type->kind != CTYPE_FLOAT	      ? WORD_INTEGER :
				strstr(type->spelling, "long double") ? WORD_MEMORY :
									WORD_VECTOR;
	member_list members;

	if (type->kind == CTYPE_RECORD && ++*entered < MOST_TYPES_ENTERED) {
		members = ctype_members(cx, type);
		FOR_EACH(member, members)
			classify(cx, member.type, offset + member.bit_offset / 8, passing, entered);
	} else if (type->kind == CTYPE_ARRAY && ++*entered < MOST_TYPES_ENTERED) {
		for (uint64_t i = 0; i < MIN(type->count, LARGEST_IN_REGISTERS); i++)
			classify(cx, ctype_target(cx, type),
				 offset + i * ctype_target(cx, type)->size, passing, entered);
	} else {
		for (uint64_t at = offset; at < offset + type->size && at < LARGEST_IN_REGISTERS;
		     at += WORD)
			passing->words[at / WORD] = MAX(passing->words[at / WORD], class);
	}
}

static struct passing passing_of(struct compilation *cx, struct ctype *type)
{
	struct passing passing = { .is_in_memory = ctype_complete(cx, type)->size >
						   LARGEST_IN_REGISTERS };

	if (type->kind == CTYPE_RECORD && type->image && !type->image->is_kernel &&
	    dwarf_is_passed_by_address(cx, type))
		return (struct passing){ { WORD_INTEGER }, 1, .is_by_address = true };
	if (!passing.is_in_memory)
		classify(cx, type, 0, &passing, &(unsigned int){ 0 });
	for (size_t i = 0; i < ARRAY_SIZE(passing.words); i++) {
		passing.integers += passing.words[i] == WORD_INTEGER;
		passing.vectors += passing.words[i] == WORD_VECTOR;
		passing.is_in_memory |= passing.words[i] == WORD_MEMORY;
	}
	return passing;
}

static struct location in_registers(struct compilation *cx, const struct passing *passing,
				    const uint8_t *numbers)
{
	struct location location = { 0 };

	if (passing->words[0] == WORD_INTEGER && passing->words[1] == WORD_EMPTY)
		return location_of_whole(cx, passing->is_by_address ? PIECE_MEMORY : PIECE_SLOT,
					 formula_leaf(cx, TL_STEP_REGISTER, *numbers));
	for (size_t i = 0; i < ARRAY_SIZE(passing->words); i++) {
		struct piece piece = { PIECE_MISSING, UINT64_C(8) * WORD };

		if (passing->words[i] == WORD_INTEGER)
			piece = (struct piece){ PIECE_SLOT, piece.bit_count,
						formula_leaf(cx, TL_STEP_REGISTER, *numbers++) };
		PUSH(cx, location.pieces, piece);
	}
	return location;
}

/* Such a result's address is a hidden first parameter. A long double has a register of its own. */
static bool is_returned_in_memory(struct compilation *cx, struct ctype *type)
{
	struct passing passing = passing_of(cx, type);

	return type->kind != CTYPE_FLOAT && (passing.is_in_memory || passing.is_by_address);
}

struct location *abi_parameters(struct compilation *cx, struct ctype *function)
{
	member_list parameters = ctype_members(cx, function);
	struct location *locations = NEW_ARRAY(cx, struct location, parameters.count);
	const struct formula *stack = formula_leaf(cx, TL_STEP_REGISTER, ABI_STACK_POINTER),
			     *address;
	uint64_t integers = is_returned_in_memory(cx, ctype_target(cx, function)), vectors = 0;
	uint64_t offset = 0;

	FOR_EACH(parameter, parameters) {
		struct passing passing = passing_of(cx, parameter.type);
		uint64_t size = passing.is_by_address ? WORD :
							ctype_complete(cx, parameter.type)->size;

		if (!passing.is_in_memory && vectors + passing.vectors <= VECTOR_REGISTERS &&
		    integers + passing.integers <= ARRAY_SIZE(parameter_registers)) {
			locations[parameter_index] =
				in_registers(cx, &passing, parameter_registers + integers);
			integers += passing.integers;
			vectors += passing.vectors;
			continue;
		}
		if (parameter.type->kind != CTYPE_RECORD && size > WORD)
			offset = roundup(offset, LARGEST_IN_REGISTERS);
		address = formula_with(cx, TL_STEP_ADD, stack,
				       (int64_t)(ABI_FRAME_AT_ENTRY + offset));
		locations[parameter_index] = location_of_whole(
			cx, PIECE_MEMORY,
			passing.is_by_address ? formula_load(cx, address, WORD) : address);
		offset += roundup(size, WORD);
	}
	return locations;
}

struct location abi_result(struct compilation *cx, struct ctype *type)
{
	struct passing passing = passing_of(cx, type);

	if (is_returned_in_memory(cx, type))
		return location_of_whole(cx, PIECE_MEMORY,
					 formula_leaf(cx, TL_STEP_REGISTER, result_registers[0]));
	return in_registers(cx, &passing, result_registers);
}

bool is_after_entry_hook(struct compilation *cx, const struct code_point *point, uint64_t bytes)
{
	static const uint8_t endbr64[] = { 0xf3, 0x0f, 0x1e, 0xfa };
	uint8_t code[sizeof(endbr64) + CALL_BYTES];
	size_t call;

	if (!point->is_call_entry || !point->image->is_kernel || bytes > sizeof(code) ||
	    !image_read(point->image, point->address, code, sizeof(code)))
		return false;
	call = memcmp(code, endbr64, sizeof(endbr64)) ? 0 : sizeof(endbr64);
	return bytes == call || (bytes == call + CALL_BYTES && code[call] == CALL_OPCODE);
}
