/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * How to work out a 64-bit value when a probe is hit. Formulas never change, and may share parts.
 */
#ifndef TAPLINE_DEBUGINFO_VALUES_FORMULA_H
#define TAPLINE_DEBUGINFO_VALUES_FORMULA_H

#include "runtime/shared/bytecode.h"
#include "translator/base/compilation.h"

struct image;

/* Debuginfo that asks for more is taken to give no location. */
#define HEAVIEST_FORMULA 20000

struct formula {
	enum tl_step step;
	int64_t number; /* as in bytecode; for TL_STEP_STATIC, a linked address until it is bound */
	struct image *image; /* of TL_STEP_STATIC and TL_STEP_ENTRY_VALUE */
	const struct formula *operands[3]; /* of TL_STEP_CHOOSE: the condition, then its outcomes */
	size_t weight; /* its steps, counting a shared part at each use */
};

/* These work out at once what does not depend on the hit. */
const struct formula *formula_of(struct compilation *cx, struct formula fields);
const struct formula *formula_number(struct compilation *cx, int64_t number);
const struct formula *formula_leaf(struct compilation *cx, enum tl_step step, int64_t number);
const struct formula *formula_combine(struct compilation *cx, enum tl_step step,
				      const struct formula *a, const struct formula *b);
const struct formula *formula_with(struct compilation *cx, enum tl_step step,
				   const struct formula *a, int64_t b);
const struct formula *formula_load(struct compilation *cx, const struct formula *address,
				   uint64_t bytes);
/* The low @bits of @value, widened to 64. */
const struct formula *formula_narrow(struct compilation *cx, const struct formula *value,
				     uint64_t bits, bool is_signed);
/* From the bits of a float to those of a double. */
const struct formula *formula_widen(struct compilation *cx, const struct formula *value);

/* Whether any part of @formula is a @step. */
bool formula_uses(const struct formula *formula, enum tl_step step);
/* Whether @value is worked out from the register @held itself, and not from what that points to. */
bool formula_computes_with(const struct formula *value, const struct formula *held);
/* Adds what tells it from any other formula. It may be NULL. */
void key_add_formula(struct compilation *cx, word_key *key, const struct formula *formula);

#endif
