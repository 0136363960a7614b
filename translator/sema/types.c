// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Type inference by unification. Every variable, key, parameter and result has a slot; one walk
 * joins the slots that must agree, and a second writes the outcome into the tree. What nothing
 * decides is a long.
 */
#include "translator/sema/builtins.h"
#include "translator/sema/passes.h"

struct typer {
	struct compilation *cx;
	struct routine *routine;
	VECTOR(struct typed_expr) typed;
};

struct typed_expr {
	struct expr *expr;
	struct type_slot *slot;
	bool must_be_plain; /* its value is used, so it must be a number or a string */
};

static struct type_slot *infer_expr(struct typer *typer, struct expr *expr, bool must_be_plain);

static struct type_slot *speaker(struct type_slot *slot)
{
	while (slot->joined_to) {
		if (slot->joined_to->joined_to)
			slot->joined_to = slot->joined_to->joined_to;
		slot = slot->joined_to;
	}
	return slot;
}

static enum type outcome(struct type_slot *slot)
{
	enum type type = speaker(slot)->type;

	return type == TYPE_UNKNOWN ? TYPE_LONG : type;
}

static struct type_slot *known(struct typer *typer, enum type type, struct span span)
{
	struct type_slot *slot = NEW(typer->cx, struct type_slot);

	*slot = (struct type_slot){ .type = type, .decided_at = span };
	return slot;
}

static const char *describe(enum type type)
{
	if (type == TYPE_STAT)
		return "a statistic";
	return type == TYPE_STRING ? "a string" : "a number";
}

static bool overlaps(struct span a, struct span b)
{
	return a.source == b.source && a.start < b.end && b.start < a.end;
}

static void report_conflict(struct compilation *cx, struct span span, const struct type_slot *found,
			    const struct type_slot *wanted)
{
	diag_error(cx, span, "this is %s, where %s is needed", describe(found->type),
		   describe(wanted->type));
	if (!overlaps(span, found->decided_at))
		diag_note(cx, found->decided_at, "this makes it %s", describe(found->type));
	if (!overlaps(span, wanted->decided_at))
		diag_note(cx, wanted->decided_at, "this asks for %s", describe(wanted->type));
	if (found->type == TYPE_STAT || wanted->type == TYPE_STAT)
		diag_hint(
			cx,
			"a statistic is filled with <<<, and read with @count, @avg and the like");
	else
		diag_hint(cx,
			  "a variable keeps one type; sprint(n) makes a string of a number, and "
			  "'.' joins strings");
}

/* Using no value is reported on its own, so it conflicts with nothing. */
static void join(struct typer *typer, struct type_slot *found, struct type_slot *wanted,
		 struct span span)
{
	found = speaker(found);
	wanted = speaker(wanted);
	if (found == wanted || found->type == TYPE_VOID || wanted->type == TYPE_VOID)
		return;
	if (found->type == TYPE_UNKNOWN)
		found->joined_to = wanted;
	else if (wanted->type == TYPE_UNKNOWN)
		wanted->joined_to = found;
	else if (found->type != wanted->type)
		report_conflict(typer->cx, span, found, wanted);
}

static void match(struct typer *typer, struct expr *expr, struct type_slot *wanted)
{
	join(typer, infer_expr(typer, expr, true), wanted, expr->span);
}

static void require(struct typer *typer, struct expr *expr, enum type type)
{
	if (expr)
		join(typer, infer_expr(typer, expr, type != TYPE_STAT),
		     known(typer, type, expr->span), expr->span);
}

static struct type_slot *require_all(struct typer *typer, struct expr *expr, enum type type)
{
	FOR_EACH(operand, expr->operands)
		require(typer, operand, type);
	return known(typer, type, expr->span);
}

static void infer_keys(struct typer *typer, struct expr *expr)
{
	FOR_EACH(key, expr->operands) {
		if (key->kind != EXPR_WILDCARD)
			match(typer, key, &expr->variable->key_slots[key_index]);
	}
}

static struct type_slot *infer_operation(struct typer *typer, struct expr *expr)
{
	struct type_slot *left;

	if (expr->op == OP_ACCUMULATE) {
		require(typer, operand(expr, 0), TYPE_STAT);
		require(typer, operand(expr, 1), TYPE_LONG);
		return known(typer, TYPE_LONG, expr->span);
	}
	if (expr->op != OP_NONE && !is_comparison(expr->op))
		return require_all(typer, expr,
				   expr->op == OP_CONCATENATE ? TYPE_STRING : TYPE_LONG);
	left = infer_expr(typer, operand(expr, 0), true);
	match(typer, operand(expr, 1), left);
	return expr->op == OP_NONE ? left : known(typer, TYPE_LONG, expr->span);
}

static struct type_slot *infer_print(struct typer *typer, struct expr *expr)
{
	enum type types[TL_MAX_FORMAT_VALUES];

	if (expr->print->is_formatted)
		format_types(expr->print->text, types);
	FOR_EACH(value, expr->operands) {
		if (expr->print->is_formatted)
			require(typer, value, types[value_index]);
		else
			infer_expr(typer, value, true);
	}
	return known(typer, expr->print->returns_string ? TYPE_STRING : TYPE_VOID, expr->span);
}

static struct type_slot *infer_slot(struct typer *typer, struct expr *expr)
{
	struct type_slot *slot;

	switch (expr->kind) {
	case EXPR_STRING:
		return known(typer, TYPE_STRING, expr->span);
	case EXPR_VARIABLE:
		infer_keys(typer, expr);
		return &expr->variable->slot;
	case EXPR_MEMBERSHIP:
		infer_keys(typer, expr);
		break;
	case EXPR_UNARY:
	case EXPR_BINARY:
	case EXPR_ASSIGN:
	case EXPR_INCREMENT:
		return infer_operation(typer, expr);
	case EXPR_TERNARY:
		require(typer, operand(expr, 0), TYPE_LONG);
		slot = infer_expr(typer, operand(expr, 1), true);
		match(typer, operand(expr, 2), slot);
		return slot;
	case EXPR_CALL:
		FOR_EACH(argument, expr->operands)
			match(typer, argument, &expr->function->locals.items[argument_index]->slot);
		return &expr->function->result_slot;
	case EXPR_PRIMITIVE:
		FOR_EACH(argument, expr->operands)
			require(typer, argument,
				expr->primitive->parameters[argument_index] == 's' ? TYPE_STRING :
										     TYPE_LONG);
		return known(typer, expr->primitive->result, expr->span);
	case EXPR_PRINT:
		return infer_print(typer, expr);
	case EXPR_EXTRACT:
	case EXPR_HISTOGRAM:
		require(typer, operand(expr, 0), TYPE_STAT);
		break;
	case EXPR_BUCKET:
		return require_all(typer, expr, TYPE_LONG);
	default:
		break;
	}
	return known(typer, TYPE_LONG, expr->span);
}

static struct type_slot *infer_expr(struct typer *typer, struct expr *expr, bool must_be_plain)
{
	struct typed_expr typed = { expr, infer_slot(typer, expr), must_be_plain };

	PUSH(typer->cx, typer->typed, typed);
	return typed.slot;
}

/* Where a value is not used, the branches that would give it need not agree or have one. */
static void infer_unused(struct typer *typer, struct expr *expr)
{
	if (expr->kind != EXPR_TERNARY && expr->op != OP_AND && expr->op != OP_OR) {
		infer_expr(typer, expr, expr->kind == EXPR_VARIABLE);
		return;
	}
	expr->type = TYPE_VOID;
	require(typer, operand(expr, 0), TYPE_LONG);
	for (size_t i = 1; i < expr->operands.count; i++)
		infer_unused(typer, operand(expr, i));
}

/* A function may end by returning a call that gives nothing. */
static void infer_return(struct typer *typer, struct expr *expr)
{
	bool is_call = expr->kind == EXPR_CALL || expr->kind == EXPR_PRINT;

	join(typer, infer_expr(typer, expr, !is_call), &typer->routine->result_slot, expr->span);
}

static void infer_foreach(struct typer *typer, const struct foreach *loop)
{
	struct type_slot *value = infer_expr(typer, loop->array, false);
	struct variable *array = loop->array->variable;

	FOR_EACH(key, loop->keys)
		match(typer, key, array ? &array->key_slots[key_index] : value);
	if (loop->value)
		match(typer, loop->value, value);
	if (loop->sort_operator)
		join(typer, value, known(typer, TYPE_STAT, loop->array->span), loop->array->span);
	require(typer, loop->limit, TYPE_LONG);
}

static void infer_stmt(struct typer *typer, struct stmt *stmt)
{
	if (stmt->initial)
		infer_unused(typer, stmt->initial);
	if (stmt->kind == STMT_IF || stmt->kind == STMT_FOR)
		require(typer, stmt->expr, TYPE_LONG);
	else if (stmt->kind == STMT_TRY)
		require(typer, stmt->expr, TYPE_STRING);
	else if (stmt->kind == STMT_RETURN && stmt->expr)
		infer_return(typer, stmt->expr);
	else if (stmt->kind == STMT_EXPR)
		infer_unused(typer, stmt->expr);
	else if (stmt->expr)
		infer_expr(typer, stmt->expr, false);
	if (stmt->step)
		infer_unused(typer, stmt->step);
	if (stmt->foreach)
		infer_foreach(typer, stmt->foreach);
	FOR_EACH(child, stmt->children)
		infer_stmt(typer, child);
	if (stmt->body)
		infer_stmt(typer, stmt->body);
	if (stmt->otherwise)
		infer_stmt(typer, stmt->otherwise);
}

static void apply_declarations(struct program *program)
{
	FOR_EACH(global, program->globals) {
		const struct expr *initial = global->global->initial;

		if (initial)
			global->slot = (struct type_slot){
				NULL, initial->kind == EXPR_STRING ? TYPE_STRING : TYPE_LONG,
				initial->span
			};
	}
	FOR_EACH(routine, program->routines) {
		const struct function_decl *function = routine->function;

		routine->result_slot = (struct type_slot){ NULL, TYPE_VOID, routine->span };
		if (!function)
			continue;
		if (function->type != TYPE_UNKNOWN || routine->returns_value)
			routine->result_slot.type = function->type;
		FOR_EACH(parameter, function->parameters)
			routine->locals.items[parameter_index]->slot =
				(struct type_slot){ NULL, parameter.type, parameter.span };
	}
}

static void settle_expr(struct compilation *cx, const struct typed_expr *typed)
{
	struct expr *expr = typed->expr;

	expr->type = outcome(typed->slot);
	if (typed->must_be_plain && expr->type == TYPE_VOID && expr->text) {
		diag_error(cx, expr->span, "%s gives no value", expr->text);
		diag_hint(cx, expr->kind == EXPR_PRINT ?
				      "the sprint family gives its text as a string" :
				      "call it on its own, or have it return a value");
	} else if (typed->must_be_plain && expr->type == TYPE_STAT && expr->kind == EXPR_VARIABLE &&
		   !cx->error_count) {
		diag_error(cx, expr->span, "a statistic cannot be used as a value");
		diag_hint(cx, "read it with @count, @sum, @avg, @min, @max or a histogram");
	}
	if (expr->kind == EXPR_PRINT)
		finish_print(cx, expr);
}

static void settle_variables(variable_list variables)
{
	FOR_EACH(variable, variables) {
		/* A variable that is only ever deleted. */
		if (variable->global && variable->global->is_array && !variable->has_shape)
			variable->key_count = 1;
		variable->type = outcome(&variable->slot);
		for (size_t i = 0; i < variable->key_count; i++)
			variable->key_types[i] = outcome(&variable->key_slots[i]);
	}
}

void infer_types(struct compilation *cx, struct program *program)
{
	struct typer typer = { .cx = cx };

	apply_declarations(program);
	FOR_EACH(routine, program->routines) {
		typer.routine = routine;
		infer_stmt(&typer, routine->body);
	}
	FOR_EACH(typed, typer.typed)
		settle_expr(cx, &typed);
	settle_variables(program->globals);
	FOR_EACH(routine, program->routines) {
		settle_variables(routine->locals);
		routine->result = outcome(&routine->result_slot);
	}
}
