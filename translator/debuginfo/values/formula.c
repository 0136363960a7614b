// SPDX-License-Identifier: GPL-2.0-or-later
/* Builds formulas, and simplifies them as it does. */
#include "translator/debuginfo/values/formula.h"

#include <inttypes.h>

static bool is_number(const struct formula *formula, int64_t number)
{
	return formula->step == TL_STEP_NUMBER && formula->number == number;
}

const struct formula *formula_of(struct compilation *cx, struct formula fields)
{
	struct formula *formula = NEW(cx, struct formula);

	*formula = fields;
	formula->weight = 1;
	for (size_t i = 0; i < ARRAY_SIZE(fields.operands) && fields.operands[i]; i++) {
		if (__builtin_add_overflow(formula->weight, fields.operands[i]->weight,
					   &formula->weight))
			formula->weight = SIZE_MAX;
	}
	return formula;
}

const struct formula *formula_leaf(struct compilation *cx, enum tl_step step, int64_t number)
{
	return formula_of(cx, (struct formula){ .step = step, .number = number });
}

const struct formula *formula_number(struct compilation *cx, int64_t number)
{
	return formula_leaf(cx, TL_STEP_NUMBER, number);
}

static bool is_shift(enum tl_step step)
{
	return step >= TL_STEP_SHIFT_LEFT && step <= TL_STEP_SHIFT_RIGHT_UNSIGNED;
}

/* Whether "x STEP a STEP b" is "x STEP (a + b)". */
static bool accumulates(enum tl_step step, const struct formula *inner, int64_t b)
{
	if (inner->step != step || !inner->operands[1] ||
	    inner->operands[1]->step != TL_STEP_NUMBER)
		return false;
	return step == TL_STEP_ADD ||
	       (is_shift(step) && ((uint64_t)inner->operands[1]->number | (uint64_t)b) < 64);
}

const struct formula *formula_combine(struct compilation *cx, enum tl_step step,
				      const struct formula *a, const struct formula *b)
{
	bool ignores_zero = step == TL_STEP_ADD || step == TL_STEP_OR || step == TL_STEP_XOR;

	if (a->step == TL_STEP_NUMBER && b->step == TL_STEP_NUMBER)
		return formula_number(cx, tl_combine(step, a->number, b->number));
	if (ignores_zero && is_number(a, 0))
		return b;
	if (((ignores_zero || is_shift(step)) && is_number(b, 0)) ||
	    (step == TL_STEP_MULTIPLY && is_number(b, 1)))
		return a;
	if (b->step == TL_STEP_NUMBER && accumulates(step, a, b->number))
		return formula_with(cx, step, a->operands[0],
				    tl_combine(TL_STEP_ADD, a->operands[1]->number, b->number));
	return formula_of(cx, (struct formula){ .step = step, .operands = { a, b } });
}

const struct formula *formula_with(struct compilation *cx, enum tl_step step,
				   const struct formula *a, int64_t b)
{
	return formula_combine(cx, step, a, formula_number(cx, b));
}

const struct formula *formula_load(struct compilation *cx, const struct formula *address,
				   uint64_t bytes)
{
	return formula_of(cx, (struct formula){ .step = TL_STEP_LOAD,
						.number = (int64_t)bytes,
						.operands = { address } });
}

const struct formula *formula_narrow(struct compilation *cx, const struct formula *value,
				     uint64_t bits, bool is_signed)
{
	int64_t spare = 64 - (int64_t)bits;

	if (bits >= 64 ||
	    (!is_signed && value->step == TL_STEP_LOAD && 8 * (uint64_t)value->number <= bits))
		return value;
	if (!is_signed)
		return formula_with(cx, TL_STEP_AND, value, (int64_t)((UINT64_C(1) << bits) - 1));
	return formula_with(cx, TL_STEP_SHIFT_RIGHT,
			    formula_with(cx, TL_STEP_SHIFT_LEFT, value, spare), spare);
}

const struct formula *formula_widen(struct compilation *cx, const struct formula *value)
{
	if (value->step == TL_STEP_NUMBER)
		return formula_number(cx, tl_widen_float(value->number));
	return formula_of(cx, (struct formula){ .step = TL_STEP_WIDEN, .operands = { value } });
}

bool formula_uses(const struct formula *formula, enum tl_step step)
{
	for (size_t i = 0; i < ARRAY_SIZE(formula->operands) && formula->operands[i]; i++) {
		if (formula_uses(formula->operands[i], step))
			return true;
	}
	return formula->step == step;
}

bool formula_computes_with(const struct formula *value, const struct formula *held)
{
	if (!value || value->step == TL_STEP_LOAD || value->step == TL_STEP_ENTRY_VALUE)
		return false;
	if (value->step == TL_STEP_REGISTER || value->step == TL_STEP_VECTOR)
		return value->step == held->step && value->number == held->number;
	return formula_computes_with(value->operands[0], held) ||
	       formula_computes_with(value->operands[1], held);
}

void key_add_formula(struct compilation *cx, word_key *key, const struct formula *formula)
{
	key_add(cx, key, formula ? formula->step : UINT64_MAX);
	if (!formula)
		return;
	key_add(cx, key, (uint64_t)formula->number);
	for (size_t i = 0; i < ARRAY_SIZE(formula->operands); i++)
		key_add_formula(cx, key, formula->operands[i]);
}
