// SPDX-License-Identifier: GPL-2.0-or-later
/* Checks a probe's condition, and spells it for pp(). */

#include "translator/sema/resolve/embedded.h"
#include "translator/sema/resolve/resolve.h"
#include "translator/syntax/printer.h"

static const char *describe_offence(const struct expr *expr)
{
	switch (expr->kind) {
	case EXPR_ASSIGN:
	case EXPR_INCREMENT:
		return "change a variable";
	case EXPR_VARIABLE:
		return expr->variable && !expr->variable->global ? "use a local variable" : NULL;
	case EXPR_ACCESS_PATH:
	case EXPR_ENTRY:
		return "use a $variable";
	case EXPR_CALL:
		if (!expr->function || !expr->function->embedded ||
		    !expr->function->embedded->is_expression)
			return "call a function";
		return has_tag(expr->function->embedded, "pure") ? NULL :
								   "use C that is not /* pure */";
	case EXPR_PRINT:
	case EXPR_PRIMITIVE:
		return "call a function";
	default:
		return NULL;
	}
}

static void check_part(struct expr *expr, void *cx)
{
	const char *offence = describe_offence(expr);

	if (!offence)
		return;
	diag_error(cx, expr->span, "a probe's condition cannot %s", offence);
	diag_hint(cx, "it may only read globals; in the handler, write: if (!CONDITION) next");
}

void check_condition(struct compilation *cx, struct expr *condition)
{
	visit_expr(condition, check_part, cx);
}

/* Scripts key arrays by pp() and print them, so this is SystemTap's spelling. */
static const char *spell(struct compilation *cx, const struct expr *expr)
{
	switch (expr->kind) {
	case EXPR_VARIABLE:
		return arena_printf(cx, "__global_%s", expr->text);
	case EXPR_UNARY:
		return arena_printf(cx, "%s(%s)", operation_spelling(expr->op),
				    spell(cx, operand(expr, 0)));
	case EXPR_BINARY:
		return arena_printf(cx, "(%s) %s (%s)", spell(cx, operand(expr, 0)),
				    operation_spelling(expr->op), spell(cx, operand(expr, 1)));
	default:
		return expr_text(cx, expr);
	}
}

const char *condition_text(struct compilation *cx, const struct expr *condition)
{
	return arena_printf(cx, " if (%s)", spell(cx, condition));
}
