// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Microsoft's calling convention, which a function gets from the attribute ms_abi. Each parameter
 * takes one word, and its position alone gives its register or its place on the stack.
 */
#include "runtime/kernel/arch/x86/registers.h"
#include "translator/arch/x86_64/x86_64.h"

#define WORD 8
/* LLVM's value of DW_AT_calling_convention for it. */
#define DW_CC_LLVM_WIN64 0xc1

static const uint8_t parameter_registers[] = { X86_RCX, X86_RDX, X86_R8, X86_R9 };

static const struct problem disputed = { "has no known place here: compilers differ on how ms_abi "
					 "passes one of the function's types",
					 "probe a line of the function, with .statement" };

static bool is_disputed(const struct ctype *type)
{
	return !type->size || type->is_vector || (type->kind != CTYPE_RECORD && type->size > WORD);
}

static bool is_by_address(struct compilation *cx, struct ctype *type)
{
	return type->size > WORD || type->size & (type->size - 1) ||
	       (type->kind == CTYPE_RECORD && dwarf_is_passed_by_address(cx, type));
}

static struct location in_vector(struct compilation *cx, const struct code_point *point,
				 uint64_t number)
{
	const struct formula *value = register_value(cx, point, TL_XMM0 + number);

	return value ? location_of_whole(cx, PIECE_VALUE, value) :
		       location_behind(&hidden_register);
}

static struct location parameter_at(struct compilation *cx, const struct code_point *entry,
				    struct ctype *type, uint64_t position)
{
	const struct formula *address;

	if (position < ARRAY_SIZE(parameter_registers) && type->kind == CTYPE_FLOAT)
		return in_vector(cx, entry, position);
	if (position < ARRAY_SIZE(parameter_registers))
		return location_of_whole(cx, is_by_address(cx, type) ? PIECE_MEMORY : PIECE_SLOT,
					 register_value(cx, entry, parameter_registers[position]));
	address = formula_with(cx, TL_STEP_ADD, register_value(cx, entry, X86_RSP),
			       (int64_t)(TL_FRAME_AT_ENTRY + WORD * position));
	return location_of_whole(cx, PIECE_MEMORY,
				 is_by_address(cx, type) ? formula_load(cx, address, WORD) :
							   address);
}

static struct location *locate_parameters(struct compilation *cx, const struct code_point *entry,
					  struct ctype *function)
{
	member_list parameters = ctype_members(cx, function);
	struct location *locations = NEW_ARRAY(cx, struct location, parameters.count);
	struct ctype *result = ctype_complete(cx, ctype_target(cx, function));
	bool is_known = result->kind == CTYPE_VOID || !is_disputed(result);
	/* The address of a result in memory is a hidden first parameter. */
	uint64_t position = is_by_address(cx, result);

	FOR_EACH(parameter, parameters) {
		struct ctype *type = ctype_complete(cx, parameter.type);

		is_known &= !is_disputed(type);
		locations[parameter_index] = is_known ? parameter_at(cx, entry, type, position++) :
							location_behind(&disputed);
	}
	return locations;
}

static struct location locate_result(struct compilation *cx, struct image *image,
				     struct ctype *function)
{
	struct ctype *type = ctype_complete(cx, ctype_target(cx, function));
	const struct code_point anywhere = { .image = image };

	if (type->kind != CTYPE_VOID && is_disputed(type))
		return location_behind(&disputed);
	if (type->kind == CTYPE_FLOAT)
		return in_vector(cx, &anywhere, 0);
	return location_of_whole(cx, is_by_address(cx, type) ? PIECE_MEMORY : PIECE_SLOT,
				 register_value(cx, &anywhere, X86_RAX));
}

const struct calling_convention x86_microsoft_convention = {
	.dwarf_code = DW_CC_LLVM_WIN64,
	.spills_to_caller = true,
	.parameter_registers = parameter_registers,
	.parameter_register_count = ARRAY_SIZE(parameter_registers),
	.result_address_register = X86_RCX,
	.parameters = locate_parameters,
	.result = locate_result,
};
