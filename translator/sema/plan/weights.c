// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The runtime reads the time only as a handler spends actions, and code with no loop spends none.
 * A routine that could take long in one pass is heavy, and reads the time as it goes.
 */
#include "translator/base/options.h"
#include "translator/sema/plan/plan.h"
#include "translator/sema/resolve/builtins.h"

/* A unit is a microsecond or two: going over this many bytes of a string. */
#define BYTES_PER_UNIT 512
#define SLOW_PRIMITIVE_UNITS 1024
#define MOST_UNITS_UNTIMED (8UL * SLOW_PRIMITIVE_UNITS)

struct scale {
	const struct compilation *cx;
	size_t total;
};

size_t weight_of(const struct compilation *cx, const struct expr *expr)
{
	size_t string_units = (size_t)cx->options->limits.string_bytes / BYTES_PER_UNIT + 1;

	if (expr->kind == EXPR_CALL)
		return is_charged(expr->function) ? 0 : expr->function->weight;
	if (expr->kind == EXPR_PRIMITIVE && expr->primitive->is_slow)
		return SLOW_PRIMITIVE_UNITS;
	FOR_EACH(operand, expr->operands) {
		if (operand->type == TYPE_STRING)
			return string_units;
	}
	return expr->type == TYPE_STRING && expr->kind != EXPR_STRING &&
			       expr->kind != EXPR_VARIABLE ?
		       string_units :
		       0;
}

static void add_weight(struct expr *expr, void *data)
{
	struct scale *scale = data;

	scale->total += weight_of(scale->cx, expr);
}

static void weigh_routine(struct compilation *cx, struct routine *routine)
{
	struct scale scale = { .cx = cx };

	visit_exprs(routine->body, add_weight, &scale);
	routine->weight = scale.total;
	routine->is_heavy = scale.total > MOST_UNITS_UNTIMED;
}

/* Only the weight of a function that calls no other counts in its callers. */
void weigh_routines(struct compilation *cx, struct program *program)
{
	FOR_EACH(routine, program->routines) {
		if (!routine->callees.count)
			weigh_routine(cx, routine);
	}
	FOR_EACH(routine, program->routines) {
		if (routine->callees.count)
			weigh_routine(cx, routine);
	}
}
