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

static uint64_t words_of(const struct ctype *type)
{
	return howmany(type->size, WORD);
}

static struct location in_registers(struct compilation *cx, const uint8_t *numbers, uint64_t count)
{
	struct location location = { 0 };

	for (uint64_t i = 0; i < count; i++)
		PUSH(cx, location.pieces,
		     ((struct piece){ PIECE_SLOT, count == 1 ? WHOLE_VARIABLE : UINT64_C(8) * WORD,
				      formula_leaf(cx, TL_STEP_REGISTER, numbers[i]) }));
	return location;
}

struct location *abi_parameters(struct compilation *cx, struct ctype *function)
{
	member_list parameters = ctype_members(cx, function);
	struct location *locations = NEW_ARRAY(cx, struct location, parameters.count);
	const struct formula *stack = formula_leaf(cx, TL_STEP_REGISTER, ABI_STACK_POINTER);
	/* A large result is returned through a hidden first parameter. */
	uint64_t used = ctype_target(cx, function)->size > LARGEST_IN_REGISTERS;
	uint64_t offset = ABI_FRAME_AT_ENTRY, floats = 0;

	FOR_EACH(parameter, parameters) {
		uint64_t words = words_of(parameter.type);

		if (parameter.type->kind == CTYPE_FLOAT && words == 1 &&
		    floats++ < VECTOR_REGISTERS)
			continue;
		if (parameter.type->kind != CTYPE_FLOAT &&
		    parameter.type->size <= LARGEST_IN_REGISTERS &&
		    used + words <= ARRAY_SIZE(parameter_registers)) {
			locations[parameter_index] =
				in_registers(cx, parameter_registers + used, words);
			used += words;
		} else {
			locations[parameter_index] = location_of_whole(
				cx, PIECE_MEMORY,
				formula_with(cx, TL_STEP_ADD, stack, (int64_t)offset));
			offset += words * WORD;
		}
	}
	return locations;
}

struct location abi_result(struct compilation *cx, const struct ctype *type)
{
	uint64_t words = words_of(type);

	if (type->kind == CTYPE_FLOAT)
		return (struct location){ 0 };
	if (words > ARRAY_SIZE(result_registers))
		return location_of_whole(cx, PIECE_MEMORY,
					 formula_leaf(cx, TL_STEP_REGISTER, result_registers[0]));
	return in_registers(cx, result_registers, words);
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
