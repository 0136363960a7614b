// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * @defined and @choose_defined. Most are answered as their routine is resolved. One that depends on
 * a carried type waits, as an EXPR_DEFINED, until all that could give the type has been.
 */
#include "translator/sema/program/access_path.h"
#include "translator/sema/resolve/resolve.h"
#include "translator/sema/resolve/resolver.h"

struct definedness {
	struct elaboration *elaboration;
	bool can_use_carried_types;
	bool has_path, has_missing, must_wait;
};

static void note_part(struct expr *expr, void *data)
{
	struct definedness *state = data;
	struct evaluation evaluation;

	state->has_missing |= expr->kind == EXPR_ENTRY && !expr->function->scope;
	if (expr->kind != EXPR_ACCESS_PATH)
		return;
	state->has_path = true;
	if (expr->path->root == ROOT_CARRIED && !state->can_use_carried_types)
		state->must_wait = true;
	else if (!state->has_missing)
		state->has_missing = !evaluate_path(state->elaboration, expr, &evaluation);
}

/* As in SystemTap, only literals and the traced code's data count as defined. */
static void decide(struct elaboration *elaboration, struct expr *expr, bool can_use_carried_types)
{
	struct definedness state = { .elaboration = elaboration,
				     .can_use_carried_types = can_use_carried_types };
	struct expr *tested = operand(expr, 0);

	visit_expr(tested, note_part, &state);
	if (state.has_missing || !state.must_wait)
		become_verdict(expr, !state.has_missing &&
					     (state.has_path || tested->kind == EXPR_NUMBER ||
					      tested->kind == EXPR_STRING));
}

static struct expr *ask(struct resolver *resolver, struct expr *tested, struct span span)
{
	struct expr *test = expr_create(resolver->cx, EXPR_DEFINED, span);
	unsigned int earlier_errors = resolver->cx->error_count;

	resolve_expr(resolver, tested, ALLOW_WHOLE_ARRAY);
	PUSH(resolver->cx, test->operands, tested);
	if (resolver->cx->error_count == earlier_errors)
		decide(resolver->elaboration, test, false);
	return test;
}

void resolve_defined(struct resolver *resolver, struct expr *expr)
{
	if (check_usage(resolver->cx, expr, expr->operands.count == 1, "($VARIABLE)"))
		*expr = *ask(resolver, operand(expr, 0), expr->span);
}

void resolve_choose_defined(struct resolver *resolver, struct expr *expr)
{
	struct expr choice = { .kind = EXPR_TERNARY, .span = expr->span }, *test;

	if (!check_usage(resolver->cx, expr, expr->operands.count == 2, "($VARIABLE, FALLBACK)"))
		return;
	test = ask(resolver, operand(expr, 0), expr->span);
	if (!test->number)
		resolve_expr(resolver, operand(expr, 1), 0);
	PUSH(resolver->cx, choice.operands, test);
	FOR_EACH(arm, expr->operands)
		PUSH(resolver->cx, choice.operands, arm);
	*expr = test->is_verdict ? *operand(expr, !test->number) : choice;
}

static void decide_waiting(struct expr *expr, void *elaboration)
{
	if (expr->kind == EXPR_DEFINED)
		decide(elaboration, expr, true);
}

void decide_definedness(struct elaboration *elaboration)
{
	FOR_EACH(routine, elaboration->program->routines)
		visit_exprs(routine->body, decide_waiting, elaboration);
}
