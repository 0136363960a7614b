// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Prints the syntax tree. Every compound operand is put in parentheses, so precedence plays no
 * part.
 */
#include "translator/syntax/printer.h"

#include <inttypes.h>

#include "translator/syntax/literal.h"

static void print_expr(FILE *out, const struct expr *expr);
static void print_stmt(FILE *out, const struct stmt *stmt, int depth);

static void print_operand(FILE *out, const struct expr *expr)
{
	bool compound = expr->kind == EXPR_MEMBERSHIP || expr->kind == EXPR_UNARY ||
			expr->kind == EXPR_BINARY || expr->kind == EXPR_TERNARY ||
			expr->kind == EXPR_ASSIGN || expr->kind == EXPR_INCREMENT ||
			(expr->kind == EXPR_NUMBER && expr->number < 0);

	fputs(compound ? "(" : "", out);
	print_expr(out, expr);
	fputs(compound ? ")" : "", out);
}

static void print_list(FILE *out, const struct expr *expr, size_t first, const char *brackets)
{
	fputc(brackets[0], out);
	for (size_t i = first; i < expr->operands.count; i++) {
		fputs(i > first ? ", " : "", out);
		print_expr(out, operand(expr, i));
	}
	fputc(brackets[1], out);
}

static void print_operation(FILE *out, const struct expr *expr)
{
	const char *spelling = operation_spelling(expr->op);
	bool doubled = expr->kind == EXPR_INCREMENT;

	if (expr->operands.count == 1 && !expr->is_postfix)
		fprintf(out, "%s%s", spelling, doubled ? spelling : "");
	print_operand(out, operand(expr, 0));
	if (expr->is_postfix)
		fprintf(out, "%s%s", spelling, spelling);
	if (expr->operands.count == 1)
		return;
	fprintf(out, " %s%s ", spelling,
		expr->kind == EXPR_ASSIGN && expr->op != OP_ACCUMULATE ? "=" : "");
	print_operand(out, operand(expr, 1));
}

static void print_expr(FILE *out, const struct expr *expr)
{
	switch (expr->kind) {
	case EXPR_NUMBER:
		fprintf(out, "%" PRId64, expr->number);
		break;
	case EXPR_STRING:
		print_quoted(out, expr->text);
		break;
	case EXPR_WILDCARD:
		fputc('*', out);
		break;
	case EXPR_INDEX:
		print_operand(out, operand(expr, 0));
		print_list(out, expr, 1, "[]");
		break;
	case EXPR_MEMBERSHIP:
		print_list(out, expr, 1, "[]");
		fputs(" in ", out);
		print_expr(out, operand(expr, 0));
		break;
	case EXPR_UNARY:
	case EXPR_BINARY:
	case EXPR_ASSIGN:
	case EXPR_INCREMENT:
		print_operation(out, expr);
		break;
	case EXPR_TERNARY:
		print_operand(out, operand(expr, 0));
		fputs(" ? ", out);
		print_operand(out, operand(expr, 1));
		fputs(" : ", out);
		print_operand(out, operand(expr, 2));
		break;
	case EXPR_CALL:
	case EXPR_OPERATOR:
		fputs(expr->text, out);
		print_list(out, expr, 0, "()");
		break;
	case EXPR_MEMBER:
	case EXPR_PRETTY:
		print_operand(out, operand(expr, 0));
		fprintf(out, "%s%s", expr->kind == EXPR_MEMBER ? "->" : " ", expr->text);
		break;
	default:
		fputs(expr->text, out);
	}
}

static void print_optional(FILE *out, const char *before, const struct expr *expr,
			   const char *after)
{
	if (!expr)
		return;
	fputs(before, out);
	print_expr(out, expr);
	fputs(after, out);
}

static const char *order_mark(const struct foreach *loop, size_t key)
{
	if (loop->direction == SORT_NONE || loop->sort_key != key)
		return "";
	return loop->direction == SORT_ASCENDING ? "+" : "-";
}

static void print_foreach(FILE *out, const struct foreach *loop)
{
	fputs("foreach (", out);
	print_optional(out, "", loop->value, " = ");
	FOR_EACH(key, loop->keys)
		fprintf(out, "%s%s%s", key_index ? ", " : "[", key->text,
			order_mark(loop, key_index));
	print_optional(out, "] in ", loop->array, "");
	if (loop->sort_operator)
		fprintf(out, " %s", loop->sort_operator);
	fputs(order_mark(loop, loop->keys.count), out);
	print_optional(out, " limit ", loop->limit, "");
	fputs(") ", out);
}

static void print_for(FILE *out, const struct stmt *stmt)
{
	if (stmt->expr && !stmt->initial && !stmt->step) {
		print_optional(out, "while (", stmt->expr, ") ");
		return;
	}
	fputs("for (", out);
	print_optional(out, "", stmt->initial, "");
	fputc(';', out);
	print_optional(out, " ", stmt->expr, "");
	fputc(';', out);
	print_optional(out, " ", stmt->step, "");
	fputs(") ", out);
}

static void print_block(FILE *out, const struct stmt *block, int depth)
{
	fputs("{\n", out);
	FOR_EACH(child, block->children) {
		fprintf(out, "%*s", 2 * depth + 2, "");
		print_stmt(out, child, depth + 1);
		fputc('\n', out);
	}
	fprintf(out, "%*s}", 2 * depth, "");
}

static void print_stmt(FILE *out, const struct stmt *stmt, int depth)
{
	static const char *const keywords[] = {
		[STMT_EXPR] = "",     [STMT_BREAK] = "break",	[STMT_CONTINUE] = "continue",
		[STMT_NEXT] = "next", [STMT_RETURN] = "return", [STMT_DELETE] = "delete",
	};

	switch (stmt->kind) {
	case STMT_BLOCK:
		print_block(out, stmt, depth);
		return;
	case STMT_IF:
		print_optional(out, "if (", stmt->expr, ") ");
		break;
	case STMT_FOR:
		print_for(out, stmt);
		break;
	case STMT_FOREACH:
		print_foreach(out, stmt->foreach);
		break;
	case STMT_TRY:
		fputs("try ", out);
		break;
	default:
		fputs(keywords[stmt->kind], out);
		print_optional(out, stmt->kind == STMT_EXPR ? "" : " ", stmt->expr, "");
		fputc(';', out);
		return;
	}
	print_stmt(out, stmt->body, depth);
	if (!stmt->otherwise)
		return;
	fputs(stmt->kind == STMT_TRY ? " catch " : " else ", out);
	if (stmt->kind == STMT_TRY)
		print_optional(out, "(", stmt->expr, ") ");
	print_stmt(out, stmt->otherwise, depth);
}

static void print_point(FILE *out, const struct probe_point *point)
{
	FOR_EACH(component, point->components) {
		fprintf(out, "%s%s", component_index ? "." : "", component.name);
		print_optional(out, "(", component.argument, ")");
	}
	if (point->is_optional)
		fputc(point->is_sufficient ? '!' : '?', out);
}

const char *point_text(struct compilation *cx, const struct probe_point *point)
{
	print_point(arena_begin_text(cx), point);
	return arena_end_text(cx);
}

const char *point_text_with(struct compilation *cx, const struct probe_point *point,
			    const char *name, const char *text)
{
	const struct expr argument = { .kind = EXPR_STRING, .text = text };
	AUTO_FREE struct component *components =
		xcalloc(point->components.count, sizeof(*components));
	struct probe_point changed = *point;

	FOR_EACH(component, point->components) {
		if (streq(component.name, name))
			component.argument = &argument;
		components[component_index] = component;
	}
	changed.components.items = components;
	return point_text(cx, &changed);
}

const char *expr_text(struct compilation *cx, const struct expr *expr)
{
	print_expr(arena_begin_text(cx), expr);
	return arena_end_text(cx);
}

static void print_points(FILE *out, point_list points)
{
	FOR_EACH(point, points) {
		fputs(point_index ? ", " : "", out);
		print_point(out, point);
		print_optional(out, " if (", point->condition, ")");
	}
	fputc(' ', out);
}

static void print_probe(FILE *out, const struct probe_decl *probe)
{
	fputs("probe ", out);
	if (probe->names.count) {
		print_points(out, probe->names);
		fputs(probe->body ? "= " : "+= ", out);
	}
	print_points(out, probe->points);
	if (probe->body)
		print_block(out, probe->body, 0);
	if (probe->body && probe->epilogue)
		fputs(", ", out);
	if (probe->epilogue)
		print_block(out, probe->epilogue, 0);
	fputc('\n', out);
}

static void print_typed_name(FILE *out, const char *name, enum type type)
{
	fputs(name, out);
	if (type != TYPE_UNKNOWN)
		fprintf(out, ":%s", type_name(type));
}

static void print_function(FILE *out, const struct function_decl *function)
{
	fputs(function->is_private ? "private function " : "function ", out);
	print_typed_name(out, function->name, function->type);
	fputc('(', out);
	FOR_EACH(parameter, function->parameters) {
		fputs(parameter_index ? ", " : "", out);
		print_typed_name(out, parameter.name, parameter.type);
	}
	fputc(')', out);
	print_optional(out, ":", function->priority, "");
	fputc(' ', out);
	if (function->body)
		print_block(out, function->body, 0);
	print_optional(out, "", function->embedded, "");
	fputc('\n', out);
}

static void print_global(FILE *out, const struct global_decl *global)
{
	fprintf(out, "%sglobal %s%s", global->is_private ? "private " : "", global->name,
		global->wraps ? "%" : "");
	print_optional(out, "[", global->size, "]");
	print_optional(out, " = ", global->initial, "");
	fputc('\n', out);
}

void print_file(FILE *out, const struct script_file *file)
{
	FOR_EACH(code, file->embedded)
		print_optional(out, "", code, "\n");
	FOR_EACH(global, file->globals)
		print_global(out, global);
	FOR_EACH(function, file->functions)
		print_function(out, function);
	FOR_EACH(probe, file->probes)
		print_probe(out, probe);
}
