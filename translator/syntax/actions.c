// SPDX-License-Identifier: GPL-2.0-or-later
/* The actions of the grammar. */
#include "translator/syntax/actions.h"

#include "translator/base/diagnostic.h"
#include "translator/base/options.h"

/* The passes recurse over the tree, so what would make it too tall is cut off. */
struct expr *add_operand(struct parser *parser, struct expr *expr, struct expr *operand)
{
	if (!parser_allows(parser, BOUND_EXPRESSION_DEPTH, operand->height + 1, operand->span))
		operand = make_number(parser, 0, operand->span);
	if (operand->height >= expr->height)
		expr->height = operand->height + 1;
	PUSH(parser->cx, expr->operands, operand);
	return expr;
}

struct expr *add_operands(struct parser *parser, struct expr *expr, expr_list operands)
{
	FOR_EACH(operand, operands)
		add_operand(parser, expr, operand);
	return expr;
}

struct expr *make_expr(struct parser *parser, enum expr_kind kind, enum operation op,
		       struct span span, struct expr *first, struct expr *second)
{
	struct expr *expr = expr_create(parser->cx, kind, span);

	expr->op = op;
	if (first)
		add_operand(parser, expr, first);
	if (second)
		add_operand(parser, expr, second);
	return expr;
}

/* Before SystemTap 4.0, "a ? b : c = d" assigned to c. */
struct expr *make_assignment(struct parser *parser, enum operation op, struct span span,
			     struct expr *target, struct expr *value)
{
	if (target->kind != EXPR_TERNARY || !speaks_before(parser->cx->options, "4.0"))
		return make_expr(parser, EXPR_ASSIGN, op, span, target, value);
	target->operands.count--;
	return add_operand(parser, target,
			   make_assignment(parser, op, span, operand(target, 2), value));
}

struct expr *make_named(struct parser *parser, enum expr_kind kind, const char *text,
			struct span span)
{
	struct expr *expr = expr_create(parser->cx, kind, span);

	expr->text = text;
	return expr;
}

struct expr *make_number(struct parser *parser, uint64_t value, struct span span)
{
	return number_create(parser->cx, (int64_t)value, span);
}

struct stmt *make_stmt(struct parser *parser, enum stmt_kind kind, struct span span,
		       struct expr *expr, struct stmt *body)
{
	struct stmt *stmt = stmt_create(parser->cx, kind, span);

	stmt->expr = expr;
	stmt->body = body ? nest(parser, stmt, body) : NULL;
	return stmt;
}

struct stmt *nest(struct parser *parser, struct stmt *outer, struct stmt *inner)
{
	if (!parser_allows(parser, BOUND_STATEMENT_DEPTH, inner->height + 1, inner->span))
		return stmt_create(parser->cx, STMT_BLOCK, inner->span);
	outer->height = MAX(outer->height, inner->height + 1);
	return inner;
}

void sort_loop(struct parser *parser, struct foreach *loop, enum sort_direction direction,
	       struct span span)
{
	if (direction == SORT_NONE)
		return;
	if (loop->direction != SORT_NONE) {
		diag_error(parser->cx, span, "this foreach already has an order");
		diag_hint(parser->cx, "keep one + or -");
	}
	loop->direction = direction;
	loop->sort_key = loop->keys.count;
}

struct foreach *add_loop_key(struct parser *parser, struct foreach *loop, const struct token *name,
			     enum sort_direction direction)
{
	if (!loop)
		loop = NEW(parser->cx, struct foreach);
	sort_loop(parser, loop, direction, name->span);
	PUSH(parser->cx, loop->keys, make_named(parser, EXPR_VARIABLE, name->text, name->span));
	return loop;
}

point_list make_point(struct parser *parser, const struct token *word, const struct expr *argument,
		      struct span span)
{
	struct probe_point *point = NEW(parser->cx, struct probe_point);
	point_list points = { 0 };

	point->span = span;
	PUSH(parser->cx, point->components, ((struct component){ word->text, argument }));
	PUSH(parser->cx, points, point);
	return points;
}

static struct probe_point *chain_point(struct parser *parser, const struct probe_point *head,
				       const struct probe_point *tail, struct span span)
{
	struct compilation *cx = parser->cx;
	struct probe_point *point = NEW(cx, struct probe_point);

	parser_allows(parser, BOUND_POINT_PARTS, head->components.count + tail->components.count,
		      span);
	if (head->is_optional || head->condition) {
		diag_error(cx, head->span,
			   "?, ! and if cannot come in the middle of a probe point");
		diag_hint(cx, "move it to the end");
	}
	*point = (struct probe_point){
		.span = span,
		.is_optional = tail->is_optional,
		.is_sufficient = tail->is_sufficient,
		.condition = tail->condition,
	};
	FOR_EACH(component, head->components)
		PUSH(cx, point->components, component);
	FOR_EACH(component, tail->components)
		PUSH(cx, point->components, component);
	return point;
}

/* Braces share a condition among their points, and each pass then visits it once for each. */
static bool count_braced(struct parser *parser, size_t count, size_t condition_size,
			 struct span span)
{
	if (count > 1)
		parser->braced_points += count * (1 + condition_size);
	return parser_allows(parser, BOUND_BRACES, parser->braced_points, span);
}

point_list chain_points(struct parser *parser, point_list heads, point_list tails, struct span span)
{
	point_list points = { 0 };

	if (!count_braced(parser, heads.count * tails.count, 0, span))
		return tails;
	FOR_EACH(head, heads) {
		FOR_EACH(tail, tails)
			PUSH(parser->cx, points, chain_point(parser, head, tail, span));
	}
	return points;
}

point_list qualify_points(struct parser *parser, point_list points, int mark,
			  struct expr *condition)
{
	if (!count_braced(parser, points.count, expr_size(condition), points.items[0]->span))
		return points;
	FOR_EACH(point, points) {
		point->is_optional |= mark != 0;
		point->is_sufficient |= mark == '!';
		if (condition && point->condition)
			point->condition = make_expr(parser, EXPR_BINARY, OP_AND, condition->span,
						     point->condition, condition);
		else if (condition)
			point->condition = condition;
	}
	return points;
}

void add_probe(struct parser *parser, const struct token *keyword, struct span span,
	       point_list names, point_list points, struct stmt *body, struct stmt *epilogue)
{
	struct probe_decl *probe = NEW(parser->cx, struct probe_decl);

	*probe = (struct probe_decl){ .span = span,
				      .comment = keyword->comment,
				      .names = names,
				      .points = points,
				      .body = body,
				      .epilogue = epilogue };
	PUSH(parser->cx, parser->file->probes, probe);
}

struct global_decl *add_global(struct parser *parser, const struct token *name)
{
	struct global_decl *global = NEW(parser->cx, struct global_decl);

	global->name = name->text;
	global->span = name->span;
	global->comment = parser->comment;
	global->is_private = parser->is_private;
	PUSH(parser->cx, parser->file->globals, global);
	return global;
}
