// SPDX-License-Identifier: GPL-2.0-or-later
/* Tries each calling convention against a function's DWARF and code. */
#include "translator/debuginfo/values/convention.h"

#include "common/code/listing.h"
#include "translator/debuginfo/types/late_variables.h"
#include "translator/debuginfo/values/datum.h"
#include "translator/debuginfo/values/results.h"
#include "translator/debuginfo/values/rust_layout.h"
#include "translator/debuginfo/values/value_rules.h"

/* These codes were registered after DWARF 5, and libdw may not have them. */
#define LANG_C_PLUS_PLUS_17 0x2a
#define LANG_C_PLUS_PLUS_20 0x2b
#define LANG_C17 0x2c

enum convention {
	CONVENTION_UNKNOWN,
	CONVENTION_USUAL, /* the architecture's, or Rust's own */
	CONVENTION_FORTRAN, /* the architecture's, with most arguments passed by address */
	CONVENTION_OTHER, /* the other_convention of struct value_rules */
};

static const struct problem unknown_result = {
	"has no known place: Tapline does not know this function's calling convention",
	"probe the line that returns, and read its variables, or test with @defined($return)"
};

static int source_language(Dwarf_Die *function)
{
	Dwarf_Die unit;

	return dwarf_srclang(home_unit(function, &unit));
}

static bool is_c(int language)
{
	return language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 ||
	       language == DW_LANG_C11 || language == LANG_C17 || language == DW_LANG_ObjC;
}

static enum convention declared_convention(const struct compilation *cx, Dwarf_Die *function)
{
	const struct calling_convention *other = cx->backend->values->other_convention;
	uint64_t marked = die_number(function, DW_AT_calling_convention, DW_CC_normal);
	int language = source_language(function);

	if (marked > DW_CC_nocall)
		return other && marked == other->dwarf_code ? CONVENTION_OTHER : CONVENTION_UNKNOWN;
	switch (language) {
	case DW_LANG_C_plus_plus:
	case DW_LANG_C_plus_plus_03:
	case DW_LANG_C_plus_plus_11:
	case DW_LANG_C_plus_plus_14:
	case LANG_C_PLUS_PLUS_17:
	case LANG_C_PLUS_PLUS_20:
	case DW_LANG_ObjC_plus_plus:
	case DW_LANG_Rust:
		return CONVENTION_USUAL;
	case DW_LANG_Fortran77:
	case DW_LANG_Fortran90:
	case DW_LANG_Fortran95:
	case DW_LANG_Fortran03:
	case DW_LANG_Fortran08:
		return is_made_by(function, "GNU") ? CONVENTION_FORTRAN : CONVENTION_UNKNOWN;
	default:
		return is_c(language) ? CONVENTION_USUAL : CONVENTION_UNKNOWN;
	}
}

bool is_promoted_float(struct compilation *cx, const struct code_point *point, Dwarf_Die *parameter)
{
	const struct ctype *type = dwarf_type_of(cx, point->image, parameter);

	return type->kind == CTYPE_FLOAT && type->size == sizeof(float) &&
	       dwarf_tag(parameter) == DW_TAG_formal_parameter &&
	       dwarf_tag(point->function) == DW_TAG_subprogram &&
	       !dwarf_hasattr_integrate(point->function, DW_AT_prototyped) &&
	       is_c(source_language(point->function));
}

/* The first operation of a location that is the same for all the function, or NULL. */
static const Dwarf_Op *lasting_location(Dwarf_Die *variable)
{
	Dwarf_Attribute attribute;
	Dwarf_Op *ops;
	size_t count;

	if (dwarf_getlocation(dwarf_attr(variable, DW_AT_location, &attribute), &ops, &count))
		return NULL;
	return count ? ops : NULL;
}

bool is_in_frame_throughout(const struct location *location, Dwarf_Die *variable)
{
	const Dwarf_Op *op;

	return location->pieces.count == 1 && location->pieces.items->kind == PIECE_MEMORY &&
	       formula_uses(location->pieces.items->formula, TL_STEP_REGISTER) &&
	       (op = lasting_location(variable)) &&
	       (op->atom == DW_OP_fbreg || (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31));
}

static struct ctype *function_type(struct compilation *cx, const struct code_point *entry)
{
	return dwarf_ctype(cx, entry->image, entry->function);
}

static const struct formula *first_formula(const struct location *location)
{
	return location->pieces.count ? location->pieces.items->formula : NULL;
}

static bool is_register(const struct formula *value)
{
	return value && (value->step == TL_STEP_REGISTER || value->step == TL_STEP_VECTOR);
}

/* What is passed for a dummy argument. Only its location shows whether it is declared VALUE. */
static struct ctype *passed_in_fortran(struct compilation *cx, const struct code_point *entry,
				       struct cmember *parameter)
{
	struct location described = dwarf_location(cx, entry, &parameter->die);
	const struct formula *address = first_formula(&described);

	if (!address)
		return ctype_void(cx);
	if (described.pieces.items->kind == PIECE_MEMORY &&
	    (address->step == TL_STEP_LOAD ||
	     (address->step == TL_STEP_REGISTER &&
	      is_scratch_register(cx->arch, (uint64_t)address->number))))
		return ctype_pointer_to(cx, parameter->type);
	/* An array that is a result is described as the word that points to its descriptor. */
	if (parameter->type->irregular.addr)
		return ctype_integer(cx, "long", sizeof(uint64_t), false);
	return parameter->type;
}

static struct location *fortran_parameters(struct compilation *cx, const struct code_point *entry)
{
	member_list parameters = ctype_members(cx, function_type(cx, entry));
	/* A result that is returned through a hidden parameter has that in the list. */
	struct ctype as_in_c = { .kind = CTYPE_FUNCTION,
				 .target = ctype_target(cx, function_type(cx, entry)) };
	struct location *passed;

	FOR_EACH(parameter, parameters) {
		parameter.type = passed_in_fortran(cx, entry, &parameter);
		PUSH(cx, as_in_c.members, parameter);
	}
	passed = usual_convention(cx)->parameters(cx, entry, &as_in_c);
	FOR_EACH(parameter, as_in_c.members) {
		struct datum pointer = { .type = parameter.type,
					 .location = passed[parameter_index] };
		const struct formula *address = datum_value(cx, &pointer);

		if (address && parameter.type->kind == CTYPE_POINTER &&
		    parameter.type != parameters.items[parameter_index].type)
			passed[parameter_index] = location_of_whole(cx, PIECE_MEMORY, address);
	}
	return passed;
}

static const struct calling_convention *rules_of(const struct compilation *cx,
						 enum convention convention)
{
	return convention == CONVENTION_OTHER ? cx->backend->values->other_convention :
						usual_convention(cx);
}

static struct location *parameters_under(struct compilation *cx, const struct code_point *entry,
					 enum convention convention)
{
	if (convention == CONVENTION_FORTRAN)
		return fortran_parameters(cx, entry);
	return rules_of(cx, convention)->parameters(cx, entry, function_type(cx, entry));
}

static struct location result_under(struct compilation *cx, const struct code_point *entry,
				    enum convention convention)
{
	if (convention == CONVENTION_UNKNOWN)
		return location_behind(&unknown_result);
	return rules_of(cx, convention)->result(cx, entry->image, function_type(cx, entry));
}

/* The formula of the piece that holds this bit, or NULL. */
static const struct formula *formula_at_bit(const struct location *location, uint64_t bit)
{
	FOR_EACH(piece, location->pieces) {
		if (bit < piece.bit_count)
			return piece.formula;
		bit -= piece.bit_count;
	}
	return NULL;
}

static bool has_moved_piece(const struct location *described, const struct location *passed)
{
	uint64_t bit = 0;

	FOR_EACH(piece, described->pieces) {
		const struct formula *held = formula_at_bit(passed, bit);

		if (piece.kind != PIECE_MEMORY && piece.formula && held &&
		    !formula_computes_with(piece.formula, held))
			return true;
		bit += piece.bit_count;
	}
	return false;
}

static bool starts_elsewhere(const struct location *described, const struct location *passed)
{
	const struct formula *a = first_formula(described), *b = first_formula(passed);

	return is_register(a) && b && described->pieces.items->kind != PIECE_MEMORY &&
	       (a->step != b->step || a->number != b->number);
}

/* Whether a parameter that came in a register is kept in the caller's frame. */
static bool is_spilled_to_caller(const struct code_point *entry, Dwarf_Die *parameter,
				 const struct location *passed)
{
	const Dwarf_Op *op = lasting_location(parameter);

	/* gcc's frame base is the frame's address. */
	return op && op->atom == DW_OP_fbreg && (int64_t)op->number >= 0 &&
	       is_register(first_formula(passed)) && is_made_by(entry->function, "GNU");
}

static bool is_variadic(Dwarf_Die *function)
{
	Dwarf_Die origin, die;

	function = origin_of(function, &origin) ?: function;
	for (int end = dwarf_child(function, &die); !end; end = dwarf_siblingof(&die, &die)) {
		if (dwarf_tag(&die) == DW_TAG_unspecified_parameters)
			return true;
	}
	return false;
}

/* A bit for each general register that holds an argument, or the address for the result. */
static uint32_t assigned_registers(const struct location *passed, size_t count,
				   const struct location *result, uint8_t hidden)
{
	uint32_t assigned = 0;

	if (result->pieces.count && result->pieces.items->kind == PIECE_MEMORY)
		assigned = 1U << hidden;
	for (size_t i = 0; i < count; i++) {
		FOR_EACH(piece, passed[i].pieces) {
			if (piece.formula && piece.formula->step == TL_STEP_REGISTER)
				assigned |= 1U << piece.formula->number;
		}
	}
	return assigned;
}

/* Whether the function takes its arguments from other registers than @passed has them in. */
static bool reads_other_registers(struct compilation *cx, const struct code_point *entry,
				  enum convention convention, const struct location *passed)
{
	size_t count = ctype_members(cx, function_type(cx, entry)).count;
	struct location result = result_under(cx, entry, convention);
	const struct calling_convention *usual = usual_convention(cx);
	uint32_t assigned, read = 0;

	if (entry->image->is_kernel || is_variadic(entry->function) || result.obstacle ||
	    (count && passed[count - 1].obstacle))
		return false;
	assigned = assigned_registers(passed, count, &result,
				      rules_of(cx, convention)->result_address_register);
	for (size_t i = 0; i < usual->parameter_register_count; i++) {
		uint8_t number = usual->parameter_registers[i];

		if (is_read_at_once(image_code(cx, entry->image), entry->address, number))
			read |= 1U << number;
	}
	/*
	 * One that reads all its own may read more: a hidden last argument, or rubbish that gcc
	 * moves.
	 */
	return read & ~assigned &&
	       (convention == CONVENTION_OTHER || !assigned || assigned & ~read);
}

static bool is_belied(struct compilation *cx, const struct code_point *entry,
		      enum convention convention)
{
	const struct location *passed = parameters_under(cx, entry, convention);

	FOR_EACH(parameter, ctype_members(cx, function_type(cx, entry))) {
		struct location described = dwarf_location(cx, entry, &parameter.die);

		if (starts_elsewhere(&described, &passed[parameter_index]) ||
		    (!rules_of(cx, convention)->spills_to_caller &&
		     is_spilled_to_caller(entry, &parameter.die, &passed[parameter_index])))
			return true;
	}
	return reads_other_registers(cx, entry, convention, passed);
}

/* gcc does not mark the functions that have the other convention. */
static enum convention likely_convention(struct compilation *cx, const struct code_point *entry)
{
	enum convention declared = declared_convention(cx, entry->function);

	if (declared == CONVENTION_USUAL && rules_of(cx, CONVENTION_OTHER) &&
	    is_made_by(entry->function, "GNU") && is_belied(cx, entry, declared) &&
	    !has_own_convention(cx, entry) && !is_belied(cx, entry, CONVENTION_OTHER))
		return CONVENTION_OTHER;
	return declared;
}

/* Whether DWARF or the code shows that each of the parameter's registers is in use. */
static bool uses_all_registers(struct compilation *cx, const struct code_point *entry,
			       struct cmember *parameter, const struct location *described,
			       const struct location *passed)
{
	bool is_in_frame = is_in_frame_throughout(described, &parameter->die);
	uint64_t bits = 8 * parameter->type->size, start = 0;

	FOR_EACH(piece, passed->pieces) {
		uint64_t end = start + MIN(piece.bit_count, bits - start);

		if (is_register(piece.formula) &&
		    !(is_in_frame ? formula_computes_with(first_formula(described), piece.formula) :
				    location_bits_within(described, start, end) > 0) &&
		    !is_read_at_once(image_code(cx, entry->image), entry->address,
				     (uint8_t)piece.formula->number))
			return false;
		start = end;
	}
	return true;
}

/* If it may, LLVM leaves out a parameter or a half that it has no use for, and the rest move up. */
static bool may_have_moved(struct compilation *cx, const struct code_point *entry,
			   const struct location *passed)
{
	bool is_rust = has_rust_convention(entry->function);

	if (!is_rust && !may_have_own_convention(cx, entry))
		return false;
	FOR_EACH(parameter, ctype_members(cx, function_type(cx, entry))) {
		struct location described = dwarf_location(cx, entry, &parameter.die);
		/* Without optimisation, Rust's locations may start after the prologue. */
		bool is_described = is_rust ? dwarf_hasattr(&parameter.die, DW_AT_location) :
					      location_exists(&described);

		if (is_rust && !parameter.type->size)
			continue;
		if (!is_described || dwarf_hasattr(&parameter.die, DW_AT_const_value) ||
		    has_moved_piece(&described, &passed[parameter_index]) ||
		    !uses_all_registers(cx, entry, &parameter, &described,
					&passed[parameter_index]))
			return true;
	}
	return false;
}

static struct location demoted(struct compilation *cx, struct location passed)
{
	struct datum promoted = { .type = ctype_integer(cx, "long", sizeof(double), false),
				  .location = passed };
	const struct formula *bits = datum_value(cx, &promoted);

	if (!bits)
		return passed;
	return location_of_whole(cx, PIECE_VALUE,
				 formula_with(cx, TL_STEP_NARROW_DOUBLE, bits, sizeof(float)));
}

const struct location *passed_parameters(struct compilation *cx, const struct code_point *entry)
{
	enum convention convention = likely_convention(cx, entry);
	struct location *passed;

	if (convention == CONVENTION_UNKNOWN || has_own_convention(cx, entry) ||
	    is_belied(cx, entry, convention))
		return NULL;
	passed = parameters_under(cx, entry, convention);
	if (may_have_moved(cx, entry, passed))
		return NULL;
	FOR_EACH(parameter, ctype_members(cx, function_type(cx, entry))) {
		if (is_promoted_float(cx, entry, &parameter.die))
			passed[parameter_index] = demoted(cx, passed[parameter_index]);
	}
	return passed;
}

struct location passed_result(struct compilation *cx, const struct code_point *entry)
{
	return result_under(cx, entry, likely_convention(cx, entry));
}
