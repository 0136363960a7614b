// SPDX-License-Identifier: GPL-2.0-or-later
/* See prologue.h. */
#include "translator/debuginfo/prologue.h"

#include "common/code/x86_64.h"
#include "translator/debuginfo/dies.h"
#include "translator/debuginfo/register_use.h"
#include "translator/debuginfo/results.h"

static const struct problem not_yet_made = { "has no value yet at its function's entry",
					     "probe a later line, with .statement" };

static const struct problem passed_otherwise = {
	"has no known place at its function's entry, since the compiler has its own way to call "
	"that",
	"probe the function's first line, with .statement"
};

static const struct problem unloaded = {
	"has no known value here: clang gives an address in the stack in its place",
	"try another line of the function, or test for it with @defined"
};

static bool is_in_frame_throughout(const struct location *location, Dwarf_Die *variable)
{
	Dwarf_Attribute attribute;
	Dwarf_Op *ops;
	size_t count;

	return location->pieces.count == 1 && location->pieces.items->kind == PIECE_MEMORY &&
	       formula_uses(location->pieces.items->formula, TL_STEP_REGISTER) &&
	       !dwarf_getlocation(dwarf_attr(variable, DW_AT_location, &attribute), &ops, &count) &&
	       count &&
	       (ops->atom == DW_OP_fbreg ||
		(ops->atom >= DW_OP_breg0 && ops->atom <= DW_OP_breg31));
}

/* Whether @value is worked out from the register @held itself, and not from what that points to. */
static bool computes_with(const struct formula *value, const struct formula *held)
{
	if (!value || value->step == TL_STEP_LOAD || value->step == TL_STEP_ENTRY_VALUE)
		return false;
	if (value->step == TL_STEP_REGISTER || value->step == TL_STEP_VECTOR)
		return value->step == held->step && value->number == held->number;
	return computes_with(value->operands[0], held) || computes_with(value->operands[1], held);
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
		    !computes_with(piece.formula, held))
			return true;
		bit += piece.bit_count;
	}
	return false;
}

static bool starts_elsewhere(const struct location *described, const struct location *passed)
{
	const struct formula *a = described->pieces.count ? described->pieces.items->formula : NULL;
	const struct formula *b = passed->pieces.count ? passed->pieces.items->formula : NULL;

	return a && b && described->pieces.items->kind != PIECE_MEMORY &&
	       (a->step == TL_STEP_REGISTER || a->step == TL_STEP_VECTOR) &&
	       (a->step != b->step || a->number != b->number);
}

/* If it may, LLVM leaves out a parameter or a half that it has no use for, and the rest move up. */
static bool agrees_with_dwarf(struct compilation *cx, const struct code_point *entry,
			      const struct location *passed)
{
	member_list parameters = ctype_members(cx, dwarf_ctype(cx, entry->image, entry->function));
	bool needs_all = may_have_own_convention(cx, entry);

	FOR_EACH(parameter, parameters) {
		struct location described = dwarf_location(cx, entry, &parameter.die);

		if (starts_elsewhere(&described, &passed[parameter_index]) ||
		    (needs_all && (!location_exists(&described) ||
				   has_moved_piece(&described, &passed[parameter_index]) ||
				   dwarf_hasattr(&parameter.die, DW_AT_const_value))))
			return false;
	}
	return true;
}

/* Where the parameter is passed, or NULL if that is not known. */
static const struct location *place_of_parameter(struct compilation *cx,
						 const struct code_point *entry, const char *name)
{
	struct ctype *function = dwarf_ctype(cx, entry->image, entry->function);
	member_list parameters = ctype_members(cx, function);
	const struct location *passed;

	if (has_own_convention(cx, entry))
		return NULL;
	passed = abi_parameters(cx, entry, function);
	/* clang gives all of a pack one name, which stands for the first. */
	FOR_EACH(parameter, parameters) {
		if (parameter.name && streq(parameter.name, name + strlen("$")))
			return agrees_with_dwarf(cx, entry, passed) ? &passed[parameter_index] :
								      NULL;
	}
	return NULL;
}

/*
 * Without optimisation, clang gives a parameter no location until it is first stored or used. Rust
 * does not say whether it has optimised.
 */
static bool awaits_prologue(const struct code_point *entry, struct scope_variable *variable)
{
	return is_in_frame_throughout(&variable->location, &variable->die) ||
	       (variable->role == ROLE_PARAMETER && !location_exists(&variable->location) &&
		!is_optimised(entry->function) && die_language(entry->function) != DW_LANG_Rust);
}

static void correct_at_entry(struct compilation *cx, const struct code_point *entry,
			     struct scope_variable *variable)
{
	const struct location *passed;

	if (variable->role != ROLE_PARAMETER) {
		variable->location = location_behind(&not_yet_made);
		return;
	}
	passed = place_of_parameter(cx, entry, variable->name);
	variable->location = passed ? *passed : location_behind(&passed_otherwise);
}

/* Whether @value is a register that the function reads before its first branch. */
static bool is_read_at_once(struct compilation *cx, const struct code_point *entry,
			    const struct formula *value)
{
	const struct code_file *code = image_code(cx, entry->image);
	struct instruction each;

	if (!value || (value->step != TL_STEP_REGISTER && value->step != TL_STEP_VECTOR))
		return false;
	for (uint64_t at = entry->address; decode_instruction(code, at, &each); at = each.end) {
		struct register_use use = use_of_register(code, at, (uint8_t)value->number);

		if (use.reads || use.changes)
			return use.reads && each.kind != INSTRUCTION_PUSH;
		if (each.kind >= INSTRUCTION_CALL && each.kind != INSTRUCTION_ADDRESS)
			break;
	}
	return false;
}

/*
 * DWARF may leave out some of an argument that has been passed whole. But a caller that LLVM has
 * compiled may not fill a register that the function has no use for.
 */
static void complete_at_entry(struct compilation *cx, const struct code_point *entry,
			      struct scope_variable *variable)
{
	uint64_t bits = 8 * variable->type->size, start = 0;
	const struct location *passed;
	struct location whole = { 0 };
	bool is_all_passed;

	if (variable->role != ROLE_PARAMETER ||
	    location_bits_within(&variable->location, 0, bits) == bits)
		return;
	is_all_passed = is_made_by(entry->function, "GNU C");
	if ((!is_all_passed && !is_made_by(entry->function, "clang")) ||
	    !(passed = place_of_parameter(cx, entry, variable->name)) || !location_exists(passed))
		return;
	FOR_EACH(piece, passed->pieces) {
		uint64_t end = start + MIN(piece.bit_count, bits - start);
		bool is_passed = is_all_passed ||
				 location_bits_within(&variable->location, start, end) ||
				 is_read_at_once(cx, entry, piece.formula);

		PUSH(cx, whole.pieces,
		     is_passed ? piece : ((struct piece){ PIECE_MISSING, piece.bit_count }));
		start = end;
	}
	whole.obstacle = passed->obstacle;
	variable->location = whole;
}

/*
 * Without optimisation, clang may say that an object is where its parameter's register points for
 * the whole of the function, though it soon puts something else in that register.
 */
static void correct_in_body(struct compilation *cx, const struct code_point *point,
			    struct scope_variable *variable)
{
	const struct formula *address;

	if (variable->role != ROLE_PARAMETER || dwarf_tag(point->function) != DW_TAG_subprogram ||
	    !is_in_frame_throughout(&variable->location, &variable->die) ||
	    is_optimised(point->function))
		return;
	address = variable->location.pieces.items->formula;
	if (address->step != TL_STEP_REGISTER || !is_scratch_register((uint64_t)address->number))
		return;
	address = value_at_entry(cx, point, address);
	variable->location = address ? location_of_whole(cx, PIECE_MEMORY, address) :
				       (struct location){ 0 };
}

/* NULL unless the variable is in no place, and DWARF says how to work it out. */
static const struct formula *computed_value(const struct location *location)
{
	return location->pieces.count == 1 && location->pieces.items->kind == PIECE_VALUE ?
		       location->pieces.items->formula :
		       NULL;
}

/* If a number is worked out from one that has been spilled, clang 14 leaves out the load. */
static void refuse_unloaded(struct compilation *cx, const struct code_point *point,
			    struct scope_variable *variable)
{
	const struct formula *value = computed_value(&variable->location), *base;

	if (!value || variable->type->kind != CTYPE_INTEGER ||
	    !is_made_by(point->function, "clang"))
		return;
	/* An address that the source has cast to a number is a plain sum. */
	if (value->step == TL_STEP_REGISTER ||
	    (value->step == TL_STEP_ADD && value->operands[0]->step == TL_STEP_REGISTER &&
	     value->operands[1]->step == TL_STEP_NUMBER))
		return;
	base = frame_base_at(cx, point);
	if (base && base->step == TL_STEP_REGISTER && computes_with(value, base))
		variable->location = location_behind(&unloaded);
}

/* If a function starts by changing an argument, clang gives the new value at its entry already. */
static void undo_early_change(struct compilation *cx, const struct code_point *entry,
			      struct scope_variable *variable)
{
	const struct formula *value = computed_value(&variable->location), *held;
	const struct location *passed;

	if (!value || variable->role != ROLE_PARAMETER || !is_made_by(entry->function, "clang") ||
	    !(passed = place_of_parameter(cx, entry, variable->name)) || passed->pieces.count != 1)
		return;
	held = passed->pieces.items->formula;
	if (held && computes_with(value, held))
		variable->location = *passed;
}

/* Go has its own convention, and gives such a location only to what the caller has stored. */
void allow_for_prologue(struct compilation *cx, struct scope *scope)
{
	const struct code_point *point = scope->code;
	bool is_go = die_language(point->function) == DW_LANG_Go;

	for (size_t i = 0; i < scope->variables.count; i++) {
		struct scope_variable *variable = &scope->variables.items[i];

		if (is_go && variable->role == ROLE_PARAMETER)
			continue;
		if (point->is_call_entry)
			undo_early_change(cx, point, variable);
		refuse_unloaded(cx, point, variable);
		if (!point->is_call_entry)
			correct_in_body(cx, point, variable);
		else if (awaits_prologue(point, variable))
			correct_at_entry(cx, point, variable);
		else
			complete_at_entry(cx, point, variable);
	}
}
