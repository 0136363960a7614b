// SPDX-License-Identifier: GPL-2.0-or-later
/* Tracks which variables always hold tid(). */
#include "translator/sema/analyse/threads.h"

#include "translator/sema/resolve/builtins.h"

bool is_thread_id(const struct expr *expr)
{
	const struct stmt *body;

	if (expr->kind == EXPR_VARIABLE)
		return expr->variable->holds_thread;
	if (expr->kind == EXPR_PRIMITIVE)
		return expr->primitive->is_thread_id;
	if (expr->kind != EXPR_CALL || expr->function->body->children.count != 1)
		return false;
	body = expr->function->body->children.items[0];
	return body->kind == STMT_RETURN && body->expr && body->expr->kind == EXPR_PRIMITIVE &&
	       is_thread_id(body->expr);
}

static void note_mention(struct expr *expr, void *mentioned)
{
	if (expr->kind == EXPR_VARIABLE && !expr->variable->global)
		((bool *)mentioned)[expr->variable->number] = true;
}

/* Looks at the statements that always run, for a "t = tid()" that is the first mention of t. */
static void scan_in_order(struct stmt *stmt, bool *mentioned)
{
	const struct expr *expr = stmt->expr;

	if (stmt->kind == STMT_BLOCK) {
		FOR_EACH(child, stmt->children)
			scan_in_order(child, mentioned);
		return;
	}
	if (stmt->kind == STMT_EXPR && expr->kind == EXPR_ASSIGN && expr->op == OP_NONE) {
		struct variable *target = operand(expr, 0)->variable;

		if (!target->global && !mentioned[target->number] && target->assignments == 1)
			target->holds_thread = is_thread_id(operand(expr, 1));
	}
	visit_exprs(stmt, note_mention, mentioned);
}

void find_thread_locals(struct compilation *cx, struct routine *routine)
{
	scan_in_order(routine->body, NEW_ARRAY(cx, bool, routine->locals.count));
}
