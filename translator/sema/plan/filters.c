// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Most hits of a broad probe fail its first test, as in "if (pid() != target()) next". This moves
 * such a filter ahead of the variables that aliases set, and marks those that can come before the
 * handler's locks. A hit that is turned away then costs little, and waits for no other CPU.
 */
#include "translator/base/options.h"
#include "translator/sema/analyse/analyse.h"
#include "translator/sema/plan/plan.h"

struct hoister {
	struct compilation *cx;
	struct routine *handler;
	stmt_list statements; /* the new body, so far */
};

static void note_regex(struct expr *expr, void *found)
{
	*(bool *)found |= expr->regex != NULL;
}

/* Whether @test can be evaluated early, or for a hit that would never have reached it. */
static bool is_harmless(const struct hoister *hoister, struct expr *test)
{
	struct stmt stmt = { .kind = STMT_EXPR, .span = test->span, .expr = test };
	struct effects effects;
	bool matches = false;

	if (has_side_effects(test))
		return false;
	effects = effects_of(hoister->cx, &stmt);
	visit_expr(test, note_regex, &matches);
	return !(effects.flags & (EFFECT_MAY_FAIL | EFFECT_SPENDS)) &&
	       !(matches && has_effect(hoister->handler, EFFECT_READS_MATCH));
}

static bool only_sets_locals(const struct stmt *stmt)
{
	const struct expr *expr;

	if (!stmt)
		return true;
	expr = stmt->expr;
	if (stmt->kind == STMT_EXPR && expr->kind == EXPR_ASSIGN)
		return !operand(expr, 0)->variable->global && !has_side_effects(operand(expr, 1));
	if (stmt->kind == STMT_IF)
		return !has_side_effects(expr) && only_sets_locals(stmt->body) &&
		       only_sets_locals(stmt->otherwise);
	FOR_EACH(child, stmt->children) {
		if (!only_sets_locals(child))
			return false;
	}
	return stmt->kind == STMT_BLOCK || stmt->kind == STMT_NEXT;
}

struct dependence {
	struct expr *test;
	const struct variable *assigned;
	bool is_found;
};

static void note_reading(struct expr *expr, void *data)
{
	struct dependence *dependence = data;

	dependence->is_found |= expr->variable == dependence->assigned;
}

static void note_assignment(struct expr *expr, void *data)
{
	struct dependence *dependence = data;

	if (expr->kind != EXPR_ASSIGN)
		return;
	dependence->assigned = operand(expr, 0)->variable;
	visit_expr(dependence->test, note_reading, dependence);
}

/* The script's own errors stay. Those of an alias's variables go with the need for them. */
static bool can_overtake(const struct hoister *hoister, struct expr *test, struct stmt *stmt)
{
	struct dependence dependence = { .test = test };

	if (!only_sets_locals(stmt))
		return false;
	visit_exprs(stmt, note_assignment, &dependence);
	return !dependence.is_found && (span_outside_macros(stmt->span).source->is_library ||
					!(effects_of(hoister->cx, stmt).flags & EFFECT_MAY_FAIL));
}

static bool needs_lock(const struct hoister *hoister, struct stmt *stmt)
{
	struct effects effects = effects_of(hoister->cx, stmt);

	FOR_EACH(use, effects.globals) {
		if (use.global->needs_lock)
			return true;
	}
	return false;
}

/* Adds "if (@test) next" as early as it can go, but after the filters at the very start. */
static void add_filter(struct hoister *hoister, struct expr *test)
{
	struct stmt *filter = stmt_create(hoister->cx, STMT_IF, test->span);
	stmt_list *statements = &hoister->statements;
	size_t index = statements->count, *first_count = &hoister->handler->filter_count;

	filter->expr = test;
	filter->body = stmt_create(hoister->cx, STMT_NEXT, test->span);
	PUSH(hoister->cx, *statements, filter);
	for (; index > *first_count && can_overtake(hoister, test, statements->items[index - 1]);
	     index--)
		statements->items[index] = statements->items[index - 1];
	statements->items[index] = filter;
	*first_count += index == *first_count && !needs_lock(hoister, filter);
}

static struct expr *negated(struct compilation *cx, struct expr *test)
{
	struct expr *result = expr_create(cx, EXPR_UNARY, test->span);

	result->op = OP_NOT;
	result->type = TYPE_LONG;
	PUSH(cx, result->operands, test);
	return result;
}

/*
 * Makes filters of the first terms of @test, which are joined by OP_OR if a true one ends the
 * handler, and by OP_AND if a false one does. Returns the rest of the test, or NULL.
 */
static struct expr *take_filters(struct hoister *hoister, struct expr *test, enum operation joiner)
{
	struct expr *rest;

	if (test->kind == EXPR_BINARY && test->op == joiner) {
		rest = take_filters(hoister, operand(test, 0), joiner);
		if (!rest)
			return take_filters(hoister, operand(test, 1), joiner);
		test->operands.items[0] = rest;
		return test;
	}
	if (!is_harmless(hoister, test))
		return test;
	add_filter(hoister, joiner == OP_OR ? test : negated(hoister->cx, test));
	return NULL;
}

static bool is_next(const struct stmt *stmt)
{
	while (stmt && stmt->kind == STMT_BLOCK && stmt->children.count == 1)
		stmt = stmt->children.items[0];
	return stmt && stmt->kind == STMT_NEXT;
}

static void add_statement(struct hoister *hoister, struct stmt *stmt, bool is_last)
{
	if (stmt->kind == STMT_BLOCK) {
		FOR_EACH(child, stmt->children)
			add_statement(hoister, child,
				      is_last && child_index + 1 == stmt->children.count);
		return;
	}
	if (stmt->kind == STMT_IF && !stmt->otherwise && (is_last || is_next(stmt->body))) {
		bool leaves = is_next(stmt->body);

		stmt->expr = take_filters(hoister, stmt->expr, leaves ? OP_OR : OP_AND);
		if (!stmt->expr && !leaves)
			add_statement(hoister, stmt->body, true);
		if (!stmt->expr)
			return;
	}
	PUSH(hoister->cx, hoister->statements, stmt);
}

void hoist_filters(struct compilation *cx, struct program *program)
{
	FOR_EACH(handler, program->routines) {
		struct hoister hoister = { .cx = cx, .handler = handler };

		if (!runs_at_hit(handler) || handler->is_entry || handler->is_heavy)
			continue;
		add_statement(&hoister, handler->body, true);
		handler->body = stmt_create(cx, STMT_BLOCK, handler->body->span);
		handler->body->children = hoister.statements;
		handler->condition_test = NULL;
	}
}
