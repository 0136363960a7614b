// SPDX-License-Identifier: GPL-2.0-or-later
/* Runs DWARF's stack and arithmetic operations on formulas. */
#include "translator/debuginfo/values/dwarf_stack.h"

#include <dwarf.h>

void stack_push_entry(struct dwarf_stack *stack, struct stack_entry entry)
{
	if (!entry.formula || stack->depth == DEEPEST_STACK ||
	    entry.formula->weight > HEAVIEST_FORMULA) {
		stack->has_failed = true;
		return;
	}
	if (entry.bytes)
		entry.formula = formula_narrow(stack->cx, entry.formula, UINT64_C(8) * entry.bytes,
					       entry.is_signed);
	stack->entries[stack->depth++] = entry;
}

void stack_push(struct dwarf_stack *stack, const struct formula *formula)
{
	stack_push_entry(stack, (struct stack_entry){ .formula = formula });
}

struct stack_entry stack_peek(struct dwarf_stack *stack, uint64_t index)
{
	if (index < stack->depth)
		return stack->entries[stack->depth - 1 - index];
	stack->has_failed = true;
	return (struct stack_entry){ .formula = formula_number(stack->cx, 0) };
}

struct stack_entry stack_pop(struct dwarf_stack *stack)
{
	struct stack_entry top = stack_peek(stack, 0);

	stack->depth -= stack->depth > 0;
	return top;
}

static const struct formula *as_double(struct compilation *cx, struct stack_entry entry)
{
	return entry.bytes == sizeof(float) ? formula_widen(cx, entry.formula) : entry.formula;
}

static void push_double_as(struct dwarf_stack *stack, struct stack_entry type,
			   const struct formula *value)
{
	type.formula = type.bytes == sizeof(double) ?
			       value :
		       type.bytes == sizeof(float) ?
			       formula_with(stack->cx, TL_STEP_NARROW_DOUBLE, value, type.bytes) :
			       NULL;
	stack_push_entry(stack, type);
}

void stack_convert(struct dwarf_stack *stack, struct stack_entry wanted)
{
	struct stack_entry top = stack_pop(stack);
	bool fits_long = top.is_signed || top.bytes < sizeof(int64_t);

	if (top.is_float && wanted.is_float) {
		push_double_as(stack, wanted, as_double(stack->cx, top));
		return;
	}
	if (!top.is_float && !wanted.is_float)
		wanted.formula = top.formula;
	else if (wanted.is_float && fits_long)
		wanted.formula = formula_with(stack->cx, TL_STEP_FLOAT_OF_INTEGER, top.formula,
					      wanted.bytes);
	stack_push_entry(stack, wanted);
}

/* With a floating-point number on top. */
static bool do_float_arithmetic(struct dwarf_stack *stack, uint8_t atom)
{
	struct compilation *cx = stack->cx;
	bool is_unary = atom == DW_OP_neg || atom == DW_OP_abs;
	const struct formula *a, *b;
	struct stack_entry top;

	if (!is_unary && atom != DW_OP_plus && atom != DW_OP_minus && atom != DW_OP_mul &&
	    atom != DW_OP_div)
		return false;
	top = stack_pop(stack);
	b = as_double(cx, top);
	if (atom == DW_OP_neg || atom == DW_OP_minus)
		b = formula_with(cx, TL_STEP_XOR, b, INT64_MIN);
	if (is_unary) {
		push_double_as(stack, top,
			       atom == DW_OP_abs ? formula_with(cx, TL_STEP_AND, b, INT64_MAX) : b);
		return true;
	}
	stack->has_failed |= !stack_peek(stack, 0).is_float;
	a = as_double(cx, stack_pop(stack));
	push_double_as(stack, top,
		       formula_combine(cx,
				       atom == DW_OP_mul ? TL_STEP_MULTIPLY_DOUBLES :
				       atom == DW_OP_div ? TL_STEP_DIVIDE_DOUBLES :
							   TL_STEP_ADD_DOUBLES,
				       a, b));
	return true;
}

/* Generic values are signed for this, and typed ones as their type says. */
static const struct formula *is_less(struct compilation *cx, struct stack_entry a,
				     struct stack_entry b)
{
	int64_t flip = a.bytes && !a.is_signed ? INT64_MIN : 0;

	return formula_combine(cx, TL_STEP_LESS, formula_with(cx, TL_STEP_XOR, a.formula, flip),
			       formula_with(cx, TL_STEP_XOR, b.formula, flip));
}

static void compare(struct dwarf_stack *stack, uint8_t atom)
{
	struct compilation *cx = stack->cx;
	struct stack_entry b = stack_pop(stack), a = stack_pop(stack);
	const struct formula *holds;

	if (atom == DW_OP_eq || atom == DW_OP_ne)
		holds = formula_combine(cx, TL_STEP_EQUAL, a.formula, b.formula);
	else if (atom == DW_OP_lt || atom == DW_OP_ge)
		holds = is_less(cx, a, b);
	else
		holds = is_less(cx, b, a);
	stack_push(stack, formula_with(cx, TL_STEP_XOR, holds,
				       atom == DW_OP_ne || atom == DW_OP_ge || atom == DW_OP_le));
}

/* Generic values divide as signed, but give their remainder as unsigned. */
static void divide(struct dwarf_stack *stack, bool wants_remainder)
{
	struct compilation *cx = stack->cx;
	struct stack_entry b = stack_pop(stack), a = stack_pop(stack);
	bool is_signed = a.bytes ? a.is_signed : !wants_remainder;
	const struct formula *quotient = formula_combine(
		cx, is_signed ? TL_STEP_DIVIDE : TL_STEP_DIVIDE_UNSIGNED, a.formula, b.formula);

	a.formula =
		!wants_remainder ?
			quotient :
			formula_combine(cx, TL_STEP_SUBTRACT, a.formula,
					formula_combine(cx, TL_STEP_MULTIPLY, quotient, b.formula));
	stack_push_entry(stack, a);
}

static void combine(struct dwarf_stack *stack, enum tl_step step, const struct formula *b)
{
	struct stack_entry a = stack_pop(stack);

	if (a.bytes && (step == TL_STEP_SHIFT_RIGHT || step == TL_STEP_SHIFT_RIGHT_UNSIGNED))
		a.formula = formula_narrow(stack->cx, a.formula, UINT64_C(8) * a.bytes,
					   step == TL_STEP_SHIFT_RIGHT);
	a.formula = formula_combine(stack->cx, step, a.formula, b);
	stack_push_entry(stack, a);
}

static bool do_arithmetic(struct dwarf_stack *stack, const Dwarf_Op *op)
{
	static const enum tl_step steps[] = {
		[DW_OP_plus] = TL_STEP_ADD,
		[DW_OP_minus] = TL_STEP_SUBTRACT,
		[DW_OP_mul] = TL_STEP_MULTIPLY,
		[DW_OP_and] = TL_STEP_AND,
		[DW_OP_or] = TL_STEP_OR,
		[DW_OP_xor] = TL_STEP_XOR,
		[DW_OP_shl] = TL_STEP_SHIFT_LEFT,
		[DW_OP_shra] = TL_STEP_SHIFT_RIGHT,
		[DW_OP_shr] = TL_STEP_SHIFT_RIGHT_UNSIGNED,
	};
	struct compilation *cx = stack->cx;
	uint8_t atom = op->atom;

	if (atom < ARRAY_SIZE(steps) && steps[atom])
		combine(stack, steps[atom], stack_pop(stack).formula);
	else if (atom == DW_OP_plus_uconst)
		combine(stack, TL_STEP_ADD, formula_number(cx, (int64_t)op->number));
	else if (atom == DW_OP_neg || atom == DW_OP_not)
		combine(stack, atom == DW_OP_neg ? TL_STEP_MULTIPLY : TL_STEP_XOR,
			formula_number(cx, -1));
	else if (atom == DW_OP_abs)
		combine(stack, TL_STEP_MULTIPLY,
			formula_with(cx, TL_STEP_OR,
				     formula_with(cx, TL_STEP_SHIFT_RIGHT,
						  stack_peek(stack, 0).formula, 63),
				     1));
	else if (atom == DW_OP_div || atom == DW_OP_mod)
		divide(stack, atom == DW_OP_mod);
	else if (atom >= DW_OP_eq && atom <= DW_OP_ne)
		compare(stack, atom);
	else
		return false;
	return true;
}

/* The top entry goes beneath the next @count. */
static void sink(struct dwarf_stack *stack, size_t count)
{
	struct stack_entry top = stack_peek(stack, 0), *bottom;

	stack_peek(stack, count);
	if (stack->has_failed)
		return;
	bottom = &stack->entries[stack->depth - 1 - count];
	memmove(bottom + 1, bottom, count * sizeof(*bottom));
	*bottom = top;
}

static bool do_stack_operation(struct dwarf_stack *stack, const Dwarf_Op *op)
{
	uint8_t atom = op->atom;

	if (atom == DW_OP_dup || atom == DW_OP_over || atom == DW_OP_pick)
		stack_push_entry(stack, stack_peek(stack, atom == DW_OP_pick ? op->number :
									       atom == DW_OP_over));
	else if (atom == DW_OP_swap || atom == DW_OP_rot)
		sink(stack, atom == DW_OP_swap ? 1 : 2);
	else if (atom == DW_OP_drop)
		stack_pop(stack);
	else
		return atom == DW_OP_nop || atom == DW_OP_GNU_uninit;
	return true;
}

bool stack_operate(struct dwarf_stack *stack, const Dwarf_Op *op)
{
	size_t depth = stack->depth;
	bool is_top_float = depth && stack->entries[depth - 1].is_float;
	bool is_next_float = depth > 1 && stack->entries[depth - 2].is_float;

	if (is_top_float && do_float_arithmetic(stack, op->atom))
		return true;
	if (!do_arithmetic(stack, op))
		return do_stack_operation(stack, op);
	stack->has_failed |= is_top_float || (is_next_float && stack->depth < depth);
	return true;
}
