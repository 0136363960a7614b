// SPDX-License-Identifier: GPL-2.0-or-later
/* The System V calling convention for x86-64, with Rust's variant of it. */
#include <sys/param.h>

#include "runtime/kernel/arch/x86/registers.h"
#include "translator/arch/x86_64/x86_64.h"
#include "translator/debuginfo/elf/dies.h"
#include "translator/debuginfo/values/rust_layout.h"

#define WORD 8
#define LARGEST_IN_REGISTERS 16
#define VECTOR_REGISTERS 8

static const uint8_t parameter_registers[] = { X86_RDI, X86_RSI, X86_RDX, X86_RCX, X86_R8, X86_R9 };
static const uint8_t result_registers[] = { X86_RAX, X86_RDX };

static const struct problem in_x87 = { "is in an x87 register, which Tapline cannot read",
				       "probe a line at which it is in memory" };

static const struct problem wide_vector = {
	"has no known place here: how a wide vector is passed depends on the compiler's options",
	"probe the function's first line, with .statement"
};

static const struct problem unknown_in_rust = {
	"has no known place here: DWARF does not say how Rust passes an enum or a small aggregate",
	"probe a line of the function or of its caller, with .statement"
};

static const struct problem unknown_type = {
	"has no known place here: Tapline does not know how one of the function's types is passed",
	"probe a line of the function, with .statement"
};

/* Of each word of a value. When two meet, the later in this list wins. */
enum word_class {
	WORD_EMPTY,
	WORD_VECTOR_TOP, /* shares a register with the word below */
	WORD_VECTOR,
	WORD_X87,
	WORD_INTEGER,
	WORD_MEMORY,
};

struct passing {
	enum word_class words[LARGEST_IN_REGISTERS / WORD];
	uint64_t integers, vectors; /* how many of each kind of register it takes */
	uint64_t alignment;
	bool is_in_memory, is_by_address;
	bool is_returned_in_x87; /* though it is passed in memory */
	uint64_t second_offset; /* of what the second register holds, if that is not a word on */
	const struct problem *obstacle; /* why none of this is known; else NULL */
};

static void classify_scalar(const struct ctype *type, uint64_t offset, struct passing *passing)
{
	bool is_vector = type->kind == CTYPE_FLOAT || type->is_vector;
	enum word_class class = !is_vector	  ? WORD_INTEGER :
				type->is_extended ? WORD_X87 :
						    WORD_VECTOR;
	uint64_t alignment = type->is_member_pointer ? WORD : type->size;

	if (type->kind == CTYPE_VOID || !type->size)
		passing->obstacle = &unknown_type;
	passing->alignment = MAX(passing->alignment, alignment);
	passing->is_in_memory |= alignment && offset % alignment;
	for (uint64_t at = offset; at < offset + type->size && at < LARGEST_IN_REGISTERS;
	     at += WORD) {
		passing->words[at / WORD] = MAX(passing->words[at / WORD], class);
		class = class == WORD_VECTOR ? WORD_VECTOR_TOP : class;
	}
}

static void classify(struct compilation *cx, struct ctype *type, uint64_t offset,
		     struct passing *passing, unsigned int *entered)
{
	member_list members;

	passing->alignment = MAX(passing->alignment, dwarf_alignment(type));
	if (type->kind == CTYPE_RECORD && ++*entered < MOST_TYPES_ENTERED) {
		members = ctype_members(cx, ctype_complete(cx, type));
		FOR_EACH(member, members) {
			uint64_t at = offset + member.bit_offset / 8;

			if (!member.bit_count)
				classify(cx, member.type, at, passing, entered);
			else if (at < LARGEST_IN_REGISTERS)
				passing->words[at / WORD] = WORD_INTEGER;
		}
	} else if (type->kind == CTYPE_ARRAY && !type->is_vector &&
		   ++*entered < MOST_TYPES_ENTERED) {
		for (uint64_t i = 0; i < type->count && (!i || offset < LARGEST_IN_REGISTERS);
		     i++) {
			classify(cx, ctype_target(cx, type), offset, passing, entered);
			offset += MAX(ctype_target(cx, type)->size, 1);
		}
	} else {
		classify_scalar(type, offset, passing);
	}
}

static struct passing passing_in_c(struct compilation *cx, struct ctype *type)
{
	uint64_t size = ctype_complete(cx, type)->size;
	struct passing passing = { .alignment = WORD, .is_in_memory = size > LARGEST_IN_REGISTERS };

	if (type->kind == CTYPE_RECORD && type->image && !type->image->is_kernel &&
	    dwarf_is_passed_by_address(cx, type))
		return (struct passing){ .words = { WORD_INTEGER },
					 .integers = 1,
					 .vectors = 0,
					 .alignment = WORD,
					 .is_by_address = true };
	classify(cx, type, 0, &passing, &(unsigned int){ 0 });
	/* A wide vector is in a register only if the code is built for AVX. */
	if (size > LARGEST_IN_REGISTERS && passing.alignment == size &&
	    passing.words[1] == WORD_VECTOR_TOP)
		passing.obstacle = &wide_vector;
	passing.is_returned_in_x87 = passing.words[0] == WORD_X87 &&
				     (!passing.is_in_memory || type->is_complex);
	if (passing.words[1] == WORD_VECTOR_TOP && passing.words[0] != WORD_VECTOR)
		passing.words[1] = WORD_VECTOR;
	for (size_t i = 0; i < ARRAY_SIZE(passing.words); i++) {
		passing.integers += passing.words[i] == WORD_INTEGER;
		passing.vectors += passing.words[i] == WORD_VECTOR;
		passing.is_in_memory |= passing.words[i] == WORD_X87;
	}
	return passing;
}

static struct passing passing_in_rust(struct compilation *cx, struct ctype *type)
{
	struct rust_layout layout = rust_layout_of(cx, type);
	struct passing passing = { .alignment = WORD, .second_offset = layout.scalars[1].offset };

	if (layout.kind == RUST_BY_ADDRESS)
		return (struct passing){ .words = { WORD_INTEGER },
					 .integers = 1,
					 .vectors = 0,
					 .alignment = WORD,
					 .is_by_address = true };
	if (layout.kind == RUST_UNKNOWN)
		passing.obstacle = &unknown_in_rust;
	for (size_t i = 0; i < layout.count; i++) {
		passing.words[i] = layout.scalars[i].is_float ? WORD_VECTOR : WORD_INTEGER;
		passing.vectors += layout.scalars[i].is_float;
		passing.integers += !layout.scalars[i].is_float;
	}
	return passing;
}

/* Of a parameter or the result of @function. */
static struct passing passing_of(struct compilation *cx, struct ctype *function, struct ctype *type)
{
	return has_rust_convention(&function->die) ? passing_in_rust(cx, type) :
						     passing_in_c(cx, type);
}

/* The value takes the general registers from @integers on, and the vector ones from @vector. */
static struct location in_registers(struct compilation *cx, const struct code_point *point,
				    const struct passing *passing, const uint8_t *integers,
				    uint64_t vector)
{
	struct location location = { 0 };
	const struct formula *word = NULL;

	if (passing->words[0] == WORD_INTEGER && passing->words[1] == WORD_EMPTY)
		return location_of_whole(cx, passing->is_by_address ? PIECE_MEMORY : PIECE_SLOT,
					 register_value(cx, point, *integers));
	for (size_t i = 0; i < ARRAY_SIZE(passing->words); i++) {
		uint64_t bytes = !i && passing->second_offset ? passing->second_offset : WORD;
		enum word_class class = passing->words[i];

		if (class == WORD_INTEGER)
			word = register_value(cx, point, *integers++);
		else if (class == WORD_VECTOR)
			word = register_value(cx, point, TL_XMM0 + vector++);
		else
			word = class == WORD_VECTOR_TOP && word ? value_word(cx, word, 1) : NULL;
		if (!word && class != WORD_EMPTY)
			location.obstacle = &hidden_register;
		PUSH(cx, location.pieces,
		     ((struct piece){ .kind = !word		    ? PIECE_MISSING :
					      class == WORD_INTEGER ? PIECE_SLOT :
								      PIECE_VALUE,
				      .bit_count = 8 * bytes,
				      .formula = word }));
	}
	return location;
}

/* Such a result's address is a hidden first parameter. */
static bool is_returned_in_memory(const struct passing *passing)
{
	return !passing->is_returned_in_x87 && (passing->is_in_memory || passing->is_by_address);
}

static struct location *locate_parameters(struct compilation *cx, const struct code_point *entry,
					  struct ctype *function)
{
	member_list parameters = ctype_members(cx, function);
	struct location *locations = NEW_ARRAY(cx, struct location, parameters.count);
	const struct formula *stack = register_value(cx, entry, X86_RSP), *address;
	struct passing result = passing_of(cx, function, ctype_target(cx, function));
	uint64_t integers = is_returned_in_memory(&result), vectors = 0, offset = 0;
	bool is_rust = has_rust_convention(&function->die);
	/* A result of one word never needs the hidden parameter. */
	const struct problem *obstacle = ctype_target(cx, function)->size > WORD ? result.obstacle :
										   NULL;

	FOR_EACH(parameter, parameters) {
		struct passing passing = passing_of(cx, function, parameter.type);
		uint64_t size = passing.is_by_address ? WORD :
							ctype_complete(cx, parameter.type)->size;
		bool fits = !passing.is_in_memory &&
			    vectors + passing.vectors <= VECTOR_REGISTERS &&
			    integers + passing.integers <= ARRAY_SIZE(parameter_registers);

		obstacle = obstacle ?: passing.obstacle;
		/* Rust's pair is two parameters, of which only one may fit. */
		if (!obstacle && is_rust && !fits && passing.words[1] != WORD_EMPTY)
			obstacle = &unknown_in_rust;
		/* On the stack, clang's 128-bit integers have not always been whole or aligned. */
		if (!obstacle && !fits && parameter.type->kind == CTYPE_INTEGER &&
		    passing.alignment > WORD && function->die.addr &&
		    is_made_by(&function->die, "clang"))
			obstacle = &unknown_type;
		if (obstacle) {
			locations[parameter_index] = location_behind(obstacle);
		} else if (fits) {
			locations[parameter_index] = in_registers(
				cx, entry, &passing, parameter_registers + integers, vectors);
			integers += passing.integers;
			vectors += passing.vectors;
		} else {
			offset = roundup(offset, passing.alignment);
			address = formula_with(cx, TL_STEP_ADD, stack,
					       (int64_t)(TL_FRAME_AT_ENTRY + offset));
			locations[parameter_index] = location_of_whole(
				cx, PIECE_MEMORY,
				passing.is_by_address ? formula_load(cx, address, WORD) : address);
			offset += roundup(size, WORD);
		}
	}
	return locations;
}

static struct location locate_result(struct compilation *cx, struct image *image,
				     struct ctype *function)
{
	struct passing passing = passing_of(cx, function, ctype_target(cx, function));
	const struct code_point anywhere = { .image = image };

	if (ctype_target(cx, function)->kind == CTYPE_VOID && !ctype_target(cx, function)->size)
		return (struct location){ 0 };
	if (passing.is_returned_in_x87 || passing.obstacle)
		return location_behind(passing.obstacle ?: &in_x87);
	if (is_returned_in_memory(&passing))
		return location_of_whole(cx, PIECE_MEMORY,
					 register_value(cx, &anywhere, result_registers[0]));
	return in_registers(cx, &anywhere, &passing, result_registers, 0);
}

const struct calling_convention x86_system_v_convention = {
	.dwarf_code = DW_CC_normal,
	.parameter_registers = parameter_registers,
	.parameter_register_count = ARRAY_SIZE(parameter_registers),
	.result_address_register = X86_RDI,
	.parameters = locate_parameters,
	.result = locate_result,
};
