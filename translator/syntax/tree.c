// SPDX-License-Identifier: GPL-2.0-or-later
/* Creates, copies and visits the nodes of the syntax tree. */
#include "translator/syntax/tree.h"

#define TEXT_BYTES_PER_NODE 64

const char *operation_spelling(enum operation op)
{
	static const char *const spellings[] = {
		[OP_NONE] = "",
		[OP_ADD] = "+",
		[OP_SUBTRACT] = "-",
		[OP_MULTIPLY] = "*",
		[OP_DIVIDE] = "/",
		[OP_REMAINDER] = "%",
		[OP_SHIFT_LEFT] = "<<",
		[OP_SHIFT_RIGHT] = ">>",
		[OP_SHIFT_RIGHT_UNSIGNED] = ">>>",
		[OP_BIT_AND] = "&",
		[OP_BIT_OR] = "|",
		[OP_BIT_XOR] = "^",
		[OP_CONCATENATE] = ".",
		[OP_ACCUMULATE] = "<<<",
		[OP_AND] = "&&",
		[OP_OR] = "||",
		[OP_EQUAL] = "==",
		[OP_NOT_EQUAL] = "!=",
		[OP_LESS] = "<",
		[OP_LESS_EQUAL] = "<=",
		[OP_GREATER] = ">",
		[OP_GREATER_EQUAL] = ">=",
		[OP_MATCH] = "=~",
		[OP_NOT_MATCH] = "!~",
		[OP_NOT] = "!",
		[OP_COMPLEMENT] = "~",
		[OP_ADDRESS] = "&",
	};

	return spellings[op];
}

const char *type_name(enum type type)
{
	static const char *const names[] = {
		[TYPE_UNKNOWN] = "unknown", [TYPE_LONG] = "long",    [TYPE_STRING] = "string",
		[TYPE_STAT] = "stats",	    [TYPE_VOID] = "unknown",
	};

	return names[type];
}

struct expr *expr_create(struct compilation *cx, enum expr_kind kind, struct span span)
{
	struct expr *expr = NEW(cx, struct expr);

	expr->kind = kind;
	expr->span = span;
	return expr;
}

struct expr *number_create(struct compilation *cx, int64_t number, struct span span)
{
	struct expr *expr = expr_create(cx, EXPR_NUMBER, span);

	expr->number = number;
	return expr;
}

struct stmt *stmt_create(struct compilation *cx, enum stmt_kind kind, struct span span)
{
	struct stmt *stmt = NEW(cx, struct stmt);

	stmt->kind = kind;
	stmt->span = span;
	return stmt;
}

static expr_list exprs_clone(struct compilation *cx, expr_list exprs)
{
	expr_list copy = { 0 };

	FOR_EACH(expr, exprs)
		PUSH(cx, copy, expr_clone(cx, expr));
	return copy;
}

struct expr *expr_clone(struct compilation *cx, const struct expr *expr)
{
	struct expr *copy;

	if (!expr)
		return NULL;
	copy = NEW(cx, struct expr);
	*copy = *expr;
	copy->operands = exprs_clone(cx, expr->operands);
	return copy;
}

static struct foreach *foreach_clone(struct compilation *cx, const struct foreach *loop)
{
	struct foreach *copy = NEW(cx, struct foreach);

	*copy = *loop;
	copy->keys = exprs_clone(cx, loop->keys);
	copy->value = expr_clone(cx, loop->value);
	copy->array = expr_clone(cx, loop->array);
	copy->limit = expr_clone(cx, loop->limit);
	return copy;
}

struct stmt *stmt_clone(struct compilation *cx, const struct stmt *stmt)
{
	struct stmt *copy;

	if (!stmt)
		return NULL;
	copy = stmt_create(cx, stmt->kind, stmt->span);
	copy->initial = expr_clone(cx, stmt->initial);
	copy->expr = expr_clone(cx, stmt->expr);
	copy->step = expr_clone(cx, stmt->step);
	copy->body = stmt_clone(cx, stmt->body);
	copy->otherwise = stmt_clone(cx, stmt->otherwise);
	FOR_EACH(child, stmt->children)
		PUSH(cx, copy->children, stmt_clone(cx, child));
	if (stmt->foreach)
		copy->foreach = foreach_clone(cx, stmt->foreach);
	return copy;
}

bool has_wildcard_key(const struct expr *expr)
{
	FOR_EACH(key, expr->operands) {
		if (key->kind == EXPR_WILDCARD)
			return true;
	}
	return false;
}

void visit_expr(struct expr *expr, expr_visitor *visit, void *data)
{
	if (!expr)
		return;
	visit(expr, data);
	FOR_EACH(operand, expr->operands)
		visit_expr(operand, visit, data);
}

void visit_stmts(struct stmt *stmt, stmt_visitor *visit, void *data)
{
	if (!stmt)
		return;
	visit(stmt, data);
	FOR_EACH(child, stmt->children)
		visit_stmts(child, visit, data);
	visit_stmts(stmt->body, visit, data);
	visit_stmts(stmt->otherwise, visit, data);
}

static void visit_part(struct expr *part, expr_visitor *visit, void *data)
{
	if (part)
		visit(part, data);
}

void visit_parts(struct stmt *stmt, expr_visitor *visit, void *data)
{
	visit_part(stmt->initial, visit, data);
	visit_part(stmt->expr, visit, data);
	visit_part(stmt->step, visit, data);
	if (!stmt->foreach)
		return;
	FOR_EACH(key, stmt->foreach->keys)
		visit(key, data);
	visit_part(stmt->foreach->value, visit, data);
	visit(stmt->foreach->array, data);
	visit_part(stmt->foreach->limit, visit, data);
}

struct expr_visit {
	expr_visitor *visit;
	void *data;
};

static void descend_into_expr(struct expr *expr, void *data)
{
	const struct expr_visit *request = data;

	visit_expr(expr, request->visit, request->data);
}

static void descend_into_stmt(struct stmt *stmt, void *request)
{
	visit_parts(stmt, descend_into_expr, request);
}

void visit_exprs(struct stmt *stmt, expr_visitor *visit, void *data)
{
	visit_stmts(stmt, descend_into_stmt, &(struct expr_visit){ visit, data });
}

static void count_expr(struct expr *expr, void *size)
{
	*(size_t *)size += 1 + (expr->text ? strlen(expr->text) / TEXT_BYTES_PER_NODE : 0);
}

static void count_stmt(struct stmt *stmt, void *size)
{
	++*(size_t *)size;
}

size_t expr_size(struct expr *expr)
{
	size_t size = 0;

	visit_expr(expr, count_expr, &size);
	return size;
}

size_t stmt_size(struct stmt *stmt)
{
	size_t size = 0;

	visit_stmts(stmt, count_stmt, &size);
	visit_exprs(stmt, count_expr, &size);
	return size;
}
