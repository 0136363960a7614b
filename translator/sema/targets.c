// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * $variables and the other expressions on the traced code's data. They are settled after pruning,
 * so that one which is missing matters only if the script needs its value.
 */
#include "translator/options.h"
#include "translator/sema/builtins.h"
#include "translator/sema/passes.h"

struct place {
	struct compilation *cx;
	const struct routine *routine;
};

bool is_target_expression(const struct expr *expr)
{
	switch (expr->kind) {
	case EXPR_TARGET:
	case EXPR_MEMBER:
	case EXPR_PRETTY:
		return true;
	case EXPR_INDEX:
		return is_target_expression(operand(expr, 0));
	case EXPR_OPERATOR:
		return is_target_operator(expr->text);
	default:
		return expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS;
	}
}

bool is_known_missing(const struct routine *routine, const struct expr *target)
{
	return target->text[0] == '$' && !routine->function && !routine->scope;
}

static void resolve_target(struct expr *expr, void *data)
{
	const struct place *place = data;
	struct compilation *cx = place->cx;

	if (expr->kind != EXPR_TARGET)
		return;
	if (!is_known_missing(place->routine, expr)) {
		report_unsupported(cx, expr->span, "reading the traced code's variables");
	} else if (cx->options->skip_bad_variables) {
		diag_warning(cx, expr->span, "this probe has no %s, so it is taken as 0",
			     expr->text);
		*expr = *number_create(cx, 0, expr->span);
		return;
	} else {
		diag_error(cx, expr->span, "this probe has no %s", expr->text);
		diag_hint(cx, "only probes in code have $variables; test for one with @defined");
	}
	expr->operands.count = 0;
}

void resolve_targets(struct compilation *cx, struct program *program)
{
	if (cx->options->task == TASK_LIST_POINTS)
		return;
	FOR_EACH(routine, program->routines) {
		cx->trail = routine->trail;
		if (routine->is_live && !routine->has_no_probe)
			visit_exprs(routine->body, resolve_target, &(struct place){ cx, routine });
	}
}

bool is_variable_list(const char *name)
{
	return streq(name, "$$vars") || streq(name, "$$parms") || streq(name, "$$locals") ||
	       streq(name, "$$return");
}
