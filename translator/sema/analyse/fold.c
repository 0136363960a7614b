// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Drops the code that @defined or @probewrite has ruled out, which need not make sense here. Code
 * behind a plain "if (0)" is still checked, unless it uses $variables; the C compiler drops it.
 */
#include "translator/sema/analyse/analyse.h"

static void note_path(struct expr *expr, void *found)
{
	*(bool *)found |= expr->kind == EXPR_ACCESS_PATH;
}

static bool expr_has_path(struct expr *expr)
{
	bool found = false;

	visit_expr(expr, note_path, &found);
	return found;
}

static bool stmt_has_path(struct stmt *stmt)
{
	bool found = false;

	visit_exprs(stmt, note_path, &found);
	return found;
}

static bool is_number(const struct expr *expr)
{
	return expr->kind == EXPR_NUMBER;
}

static bool is_verdict(const struct expr *expr)
{
	return is_number(expr) && expr->is_verdict;
}

static void fold_logical(struct expr *expr)
{
	struct expr *left = operand(expr, 0), *right = operand(expr, 1);
	bool decisive = expr->op == OP_OR;

	if (is_number(left) && (left->number != 0) == decisive) {
		if (left->is_verdict || expr_has_path(right))
			become_verdict(expr, decisive);
	} else if (is_number(right) && (right->is_verdict || is_verdict(left))) {
		if (is_number(left) ||
		    ((right->number != 0) == decisive && !has_side_effects(left)))
			become_verdict(expr, right->number != 0);
	}
}

static void fold_equality(struct expr *expr)
{
	const struct expr *left = operand(expr, 0), *right = operand(expr, 1);

	if (is_number(left) && is_number(right) && (left->is_verdict || right->is_verdict))
		become_verdict(expr, (left->number == right->number) == (expr->op == OP_EQUAL));
}

static void fold_expr(struct expr *expr, void *unused)
{
	FOR_EACH(operand, expr->operands)
		fold_expr(operand, NULL);
	if (expr->kind == EXPR_TERNARY && is_number(operand(expr, 0)))
		*expr = *operand(expr, operand(expr, 0)->number ? 1 : 2);
	else if (expr->kind == EXPR_UNARY && expr->op == OP_NOT && is_verdict(operand(expr, 0)))
		become_verdict(expr, !operand(expr, 0)->number);
	else if (expr->kind == EXPR_BINARY && (expr->op == OP_AND || expr->op == OP_OR))
		fold_logical(expr);
	else if (expr->kind == EXPR_BINARY && (expr->op == OP_EQUAL || expr->op == OP_NOT_EQUAL))
		fold_equality(expr);
}

static void fold_stmt(struct stmt *stmt, void *cx)
{
	struct stmt *taken, *dropped;

	visit_parts(stmt, fold_expr, NULL);
	if (stmt->kind != STMT_IF || !is_number(stmt->expr))
		return;
	taken = stmt->expr->number ? stmt->body : stmt->otherwise;
	dropped = stmt->expr->number ? stmt->otherwise : stmt->body;
	if (!stmt->expr->is_verdict && !stmt_has_path(dropped))
		return;
	*stmt = (struct stmt){ .kind = STMT_BLOCK, .span = stmt->span };
	if (taken)
		PUSH(cx, stmt->children, taken);
}

void fold_conditions(struct compilation *cx, struct program *program)
{
	FOR_EACH(routine, program->routines)
		visit_stmts(routine->body, fold_stmt, cx);
}
