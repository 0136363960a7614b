// SPDX-License-Identifier: GPL-2.0-or-later
/* Operators and calls. Kernels are compiled with -fno-strict-overflow, so arithmetic wraps. */
#include "translator/emit/emitter.h"
#include "translator/sema/resolve/builtins.h"

static bool may_change_variables(const struct expr *expr)
{
	if (expr->kind == EXPR_ASSIGN || expr->kind == EXPR_INCREMENT ||
	    (expr->kind == EXPR_CALL && has_effect(expr->function, EFFECT_WRITES_GLOBALS)))
		return true;
	FOR_EACH(operand, expr->operands) {
		if (may_change_variables(operand))
			return true;
	}
	return false;
}

struct value emit_kept(struct emitter *emitter, struct value value)
{
	if (!value.is_borrowed)
		return value;
	return (struct value){ .code = emit_temporary(emitter, c_type(TYPE_STRING),
						      "tl_keep(%s, %s)", string_buffer(emitter),
						      value.code) };
}

struct value *emit_operands(struct emitter *emitter, const struct expr *expr,
			    const struct expr *then)
{
	size_t count = expr->operands.count;
	struct value *values = NEW_ARRAY(emitter->cx, struct value, count);

	for (size_t i = 0; i < count; i++) {
		if (operand(expr, i)->kind != EXPR_WILDCARD)
			values[i] = emit_expr(emitter, operand(expr, i));
		for (size_t later = i + 1; values[i].is_borrowed && later <= count; later++) {
			const struct expr *next = later < count ? operand(expr, later) : then;

			if (next && may_change_variables(next))
				values[i] = emit_kept(emitter, values[i]);
		}
	}
	return values;
}

const char *emit_arithmetic(struct emitter *emitter, const struct expr *expr, const char *left,
			    const char *right)
{
	const char *spelling = operation_spelling(expr->op), *result;

	switch (expr->op) {
	case OP_DIVIDE:
	case OP_REMAINDER:
		result = emit_temporary(emitter, "s64", "tl_%s(c, %s, %s)",
					expr->op == OP_DIVIDE ? "divide" : "remainder", left,
					right);
		if (can_divide_by_zero(expr))
			emit_check(emitter, expr->span);
		return result;
	case OP_SHIFT_LEFT:
		return emit_temporary(emitter, "s64", "(u64)%s << (%s & 63)", left, right);
	case OP_SHIFT_RIGHT:
		return emit_temporary(emitter, "s64", "%s >> (%s & 63)", left, right);
	case OP_SHIFT_RIGHT_UNSIGNED:
		return emit_temporary(emitter, "s64", "(u64)%s >> (%s & 63)", left, right);
	default:
		return emit_temporary(emitter, "s64", "%s %s %s", left, spelling, right);
	}
}

static const char *emit_logical(struct emitter *emitter, const struct expr *expr)
{
	const char *result = emit_temporary(emitter, "s64", "%s != 0",
					    emit_expr(emitter, operand(expr, 0)).code);
	const char *right;

	emit_open(emitter, "if (%s%s)", expr->op == OP_AND ? "" : "!", result);
	right = emit_expr(emitter, operand(expr, 1)).code;
	if (expr->type != TYPE_VOID)
		emit_line(emitter, "%s = %s != 0;", result, right);
	emit_close(emitter);
	return result;
}

static const char *emit_binary(struct emitter *emitter, const struct expr *expr, const char *buffer)
{
	const struct value *sides;

	if (expr->op == OP_AND || expr->op == OP_OR)
		return emit_logical(emitter, expr);
	if (expr->regex)
		return emit_match(emitter, expr);
	sides = emit_operands(emitter, expr, NULL);
	if (expr->op == OP_CONCATENATE)
		return emit_temporary(emitter, c_type(TYPE_STRING), "tl_concatenate(%s, %s, %s)",
				      buffer ? buffer : string_buffer(emitter), sides[0].code,
				      sides[1].code);
	if (operand(expr, 0)->type != TYPE_STRING)
		return emit_arithmetic(emitter, expr, sides[0].code, sides[1].code);
	if (expr->op == OP_EQUAL || expr->op == OP_NOT_EQUAL)
		return emit_temporary(emitter, "s64", "%stl_text_equals(%s.text, %s)",
				      expr->op == OP_EQUAL ? "" : "!", sides[0].code,
				      sides[1].code);
	return emit_temporary(emitter, "s64", "tl_compare(%s, %s) %s 0", sides[0].code,
			      sides[1].code, operation_spelling(expr->op));
}

static struct value emit_ternary(struct emitter *emitter, const struct expr *expr,
				 const char *buffer)
{
	const char *condition = emit_expr(emitter, operand(expr, 0)).code;
	struct value result = { .code = new_name(emitter, "t") };

	if (expr->type != TYPE_VOID)
		emit_line(emitter, "%s %s;", c_type(expr->type), result.code);
	emit_open(emitter, "if (%s)", condition);
	for (size_t i = 1; i <= 2; i++) {
		struct value arm = emit_expr_into(emitter, operand(expr, i), buffer);

		if (expr->type != TYPE_VOID)
			emit_line(emitter, "%s = %s;", result.code, arm.code);
		result.is_borrowed |= arm.is_borrowed;
		(i == 1 ? emit_else : emit_close)(emitter);
	}
	return result;
}

/* A function's own frame starts above everything that its caller is using. */
static const char *emit_call(struct emitter *emitter, const struct expr *call, const char *buffer)
{
	struct compilation *cx = emitter->cx;
	const struct routine *function = call->function;
	const struct value *arguments = emit_operands(emitter, call, call);
	const char *text, *result = NULL;

	if (call->type == TYPE_STRING && !buffer)
		buffer = string_buffer(emitter);
	if (function)
		text = arena_printf(cx, "%s(c, %s", routine_name(emitter, function),
				    frame_room(emitter, 0));
	else
		text = arena_printf(cx, "tl_%s(c", call->primitive->name);
	if (call->type == TYPE_STRING)
		text = arena_printf(cx, "%s, %s", text, buffer);
	for (size_t i = 0; i < call->operands.count; i++)
		text = arena_printf(cx, "%s, %s", text, arguments[i].code);
	if (call->type == TYPE_VOID)
		emit_line(emitter, "%s);", text);
	else
		result = emit_temporary(emitter, c_type(call->type), "%s)", text);
	if (function ? has_effect(function, EFFECT_MAY_FAIL) :
		       call->primitive->effects & EFFECT_MAY_FAIL)
		emit_check(emitter, call->span);
	return result;
}

struct value emit_expr_into(struct emitter *emitter, const struct expr *expr, const char *buffer)
{
	if (emitter->routine->is_heavy && weight_of(emitter->cx, expr)) {
		emit_line(emitter, "tl_check_time(c);");
		emit_check(emitter, expr->span);
	}
	switch (expr->kind) {
	case EXPR_NUMBER:
		return (struct value){ .code = c_number(emitter, expr->number) };
	case EXPR_STRING:
		return (struct value){ .code = arena_printf(
					       emitter->cx, "TL_LITERAL(%s)",
					       (expr->is_uncut ?
							whole_literal_position :
							literal_position)(emitter, expr->text)) };
	case EXPR_VARIABLE:
		return emit_read(emitter, expr);
	case EXPR_MEMBERSHIP:
		return emit_membership(emitter, expr);
	case EXPR_UNARY:
		return (struct value){ .code = emit_temporary(
					       emitter, "s64", "%s%s", operation_spelling(expr->op),
					       emit_expr(emitter, operand(expr, 0)).code) };
	case EXPR_BINARY:
		return (struct value){ .code = emit_binary(emitter, expr, buffer) };
	case EXPR_TERNARY:
		return emit_ternary(emitter, expr, buffer);
	case EXPR_ASSIGN:
	case EXPR_INCREMENT:
		return emit_assignment(emitter, expr);
	case EXPR_PRINT:
		return emit_print(emitter, expr, buffer);
	case EXPR_EXTRACT:
		return emit_extraction(emitter, expr);
	case EXPR_BUCKET:
		return emit_bucket(emitter, expr);
	case EXPR_ACCESS_PATH:
		return emit_access_path(emitter, expr, buffer);
	case EXPR_SAVE:
		emit_entry_save(emitter, expr);
		return (struct value){ 0 };
	case EXPR_SAVED:
		return emit_saved(emitter, expr);
	default:
		/* Elaboration leaves only calls. */
		return (struct value){ .code = emit_call(emitter, expr, buffer) };
	}
}

struct value emit_expr(struct emitter *emitter, const struct expr *expr)
{
	return emit_expr_into(emitter, expr, NULL);
}
