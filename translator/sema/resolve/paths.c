// SPDX-License-Identifier: GPL-2.0-or-later
/* Turns the expressions on the traced code's data into targets. See target.h. */
#include <sys/param.h>

#include "translator/sema/program/target.h"
#include "translator/sema/resolve/builtins.h"
#include "translator/sema/resolve/checks.h"
#include "translator/sema/resolve/resolver.h"
#include "translator/syntax/printer.h"

/* The lexer takes the dollars after a name as part of it. */
const char *without_dollars(struct compilation *cx, const char *name)
{
	size_t length = strlen(name);

	while (length > 1 && name[length - 1] == '$')
		length--;
	return name[length] ? arena_copy(cx, name, length) : name;
}

/* A local that has been used as a number is a pointer, where any other name is an array's. */
static bool can_be_pointer(const struct resolver *resolver, const struct expr *base)
{
	const struct variable *local;

	if (base->kind != EXPR_VARIABLE)
		return base->kind != EXPR_OPERATOR && base->kind != EXPR_INDEX;
	local = dictionary_get(&resolver->locals, base->text);
	return local && (local->has_shape || local->number < resolver->routine->parameter_count);
}

bool is_target_expression(const struct resolver *resolver, const struct expr *expr)
{
	switch (expr->kind) {
	case EXPR_TARGET:
	case EXPR_MEMBER:
	case EXPR_PRETTY:
		return true;
	case EXPR_INDEX:
		return is_target_expression(resolver, operand(expr, 0)) ||
		       (expr->operands.count == 2 && can_be_pointer(resolver, operand(expr, 0)));
	case EXPR_OPERATOR:
		return is_target_operator(expr->text);
	default:
		return expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS;
	}
}

/* Whether it has @required or @most arguments, of which all from @first on are literal strings. */
static bool has_strings(const struct expr *expr, size_t first, size_t required, size_t most)
{
	for (size_t i = first; i < expr->operands.count; i++) {
		if (operand(expr, i)->kind != EXPR_STRING)
			return false;
	}
	return expr->operands.count >= required && expr->operands.count <= most;
}

static void take_operator(struct compilation *cx, struct expr *result, const struct expr *root)
{
	static const struct {
		const char *name, *usage;
		enum target_root root;
		size_t values, optional;
	} forms[] = {
		{ "@cast", "(ADDRESS, \"TYPE\") or with a third, \"MODULE\"", ROOT_CAST, 1, 1 },
		{ "@var", "(\"NAME\") or with a second, \"MODULE\"", ROOT_GLOBAL, 0, 1 },
		{ "@enum", "(\"NAME\") or with a second, \"MODULE\"", ROOT_ENUMERATOR, 0, 1 },
		{ "@enumname", "($VARIABLE) or @enumname(VALUE, \"TYPE\")", ROOT_ENUM_VALUE, 1, 1 },
	};
	struct target *target = result->target;
	size_t i = 0, name;

	while (!streq(root->text, forms[i].name))
		i++;
	name = forms[i].values;
	if (!check_usage(cx, root, has_strings(root, name, name + 1, name + 1 + forms[i].optional),
			 forms[i].usage))
		return;
	target->root = forms[i].root;
	target->name = operand(root, name)->text;
	if (root->operands.count > name + 1 && *operand(root, name + 1)->text)
		target->modules = operand(root, name + 1)->text;
	if (forms[i].values)
		PUSH(cx, result->operands, operand(root, 0));
}

static bool has_ending(const struct expr *expr)
{
	return expr->kind == EXPR_PRETTY || expr->kind == EXPR_UNARY ||
	       is_operator_named(expr, "@enumname") ||
	       ((expr->kind == EXPR_TARGET || expr->kind == EXPR_MEMBER) &&
		ends_with(expr->text, "$"));
}

static void take_path(struct resolver *resolver, struct expr *result, struct expr *path);

static void take_base(struct resolver *resolver, struct expr *result, struct expr *base)
{
	if (is_target_expression(resolver, base) && !has_ending(base)) {
		take_path(resolver, result, base);
		return;
	}
	result->target->root = ROOT_CARRIED;
	result->target->root_span = base->span;
	result->target->name = expr_text(resolver->cx, base);
	PUSH(resolver->cx, result->operands, base);
}

static void take_path(struct resolver *resolver, struct expr *result, struct expr *path)
{
	struct compilation *cx = resolver->cx;
	struct target *target = result->target;

	if (path->kind == EXPR_MEMBER || path->kind == EXPR_INDEX) {
		take_base(resolver, result, operand(path, 0));
		PUSH(cx, target->steps,
		     ((struct target_step){ path->text ? without_dollars(cx, path->text) : NULL,
					    path->span }));
		if (path->kind == EXPR_INDEX)
			PUSH(cx, result->operands, operand(path, 1));
		if (path->operands.count > 2) {
			diag_error(cx, path->span,
				   "the traced code's arrays take one index at a time");
			diag_hint(cx, "write [i][j]");
		}
		return;
	}
	target->root_span = path->span;
	if (path->kind == EXPR_OPERATOR)
		take_operator(cx, result, path);
	else
		target->name = without_dollars(cx, path->text);
}

static void take_dollars(struct target *target, size_t count)
{
	target->ending = ENDS_IN_TEXT;
	target->detail = (enum detail)MIN(count, DETAIL_NESTED);
}

static void take_whole(struct resolver *resolver, struct expr *result, struct expr *path)
{
	struct target *target = result->target;
	bool wraps_path = path->kind == EXPR_PRETTY || path->kind == EXPR_UNARY ||
			  (is_operator_named(path, "@enumname") && path->operands.count == 1);

	if (path->kind == EXPR_UNARY)
		target->ending = ENDS_IN_ADDRESS;
	else if (is_operator_named(path, "@enumname"))
		target->ending = ENDS_IN_NAME;
	else if (path->kind == EXPR_PRETTY)
		take_dollars(target, strlen(path->text));
	else if (has_ending(path))
		take_dollars(target, strlen(path->text) -
					     strlen(without_dollars(resolver->cx, path->text)));
	if (wraps_path)
		take_base(resolver, result, operand(path, 0));
	else
		take_path(resolver, result, path);
	if (target->ending == ENDS_IN_ADDRESS && target->root == ROOT_CARRIED &&
	    !target->steps.count) {
		diag_error(resolver->cx, path->span, "this has no address");
		diag_hint(resolver->cx, "& takes the traced code's data, as in &$file->f_pos");
	}
}

static const struct scope_variable *root_variable(struct compilation *cx,
						  const struct target *target)
{
	return target->root == ROOT_VARIABLE ?
		       scope_find(cx, target->routine->scope, target->name) :
		       NULL;
}

/* Whether @target is in a return probe, and its root is something that only the entry has. */
static bool is_of_entry(struct compilation *cx, const struct target *target)
{
	struct scope *scope = target->routine->scope;

	if (target->root != ROOT_VARIABLE || target->routine->function || !scope ||
	    !scope->at_entry || starts_with(target->name, "$return") ||
	    streq(target->name, "$$return") || root_variable(cx, target))
		return false;
	return is_variable_list(target->name) || scope_find(cx, scope->at_entry, target->name);
}

static bool has_only_literals(expr_list operands)
{
	FOR_EACH(operand, operands) {
		if (operand->kind != EXPR_NUMBER)
			return false;
	}
	return true;
}

static struct expr entry_of(struct compilation *cx, struct expr *expr)
{
	struct expr entry = { .kind = EXPR_OPERATOR, .span = expr->span, .text = "@entry" };

	PUSH(cx, entry.operands, expr);
	return entry;
}

/* The steps are then taken at the return, from the value that the root had at the entry. */
static void save_only_root(struct compilation *cx, struct expr *result)
{
	struct target *target = result->target;
	struct expr *root = expr_create(cx, EXPR_TARGET, target->root_span),
		    *entry = NEW(cx, struct expr);
	expr_list operands = { 0 };

	root->text = target->name;
	*entry = entry_of(cx, root);
	PUSH(cx, operands, entry);
	FOR_EACH(operand, result->operands)
		PUSH(cx, operands, operand);
	result->operands = operands;
	target->root = ROOT_CARRIED;
}

static void take_assignment(struct resolver *resolver, struct expr *result,
			    const struct expr *assignment)
{
	struct compilation *cx = resolver->cx;
	struct target *target = result->target;
	const struct scope_variable *variable = root_variable(cx, target);

	if (target->ending != ENDS_IN_VALUE || assignment->op == OP_ACCUMULATE) {
		diag_error(cx, assignment->span, "this cannot be changed so");
		diag_hint(cx, "the traced code's data takes =, ++ and the like, with no & or $");
	} else if (!(variable && variable->accessors) && !resolver->routine->has_no_probe) {
		check_guru(cx, assignment->span, "changing the traced code's variables");
	}
	target->ending = ENDS_IN_STORE;
	target->has_new_value = assignment->kind == EXPR_ASSIGN;
	result->op = assignment->op;
	result->is_postfix = assignment->is_postfix;
	result->is_written = true;
	if (target->has_new_value)
		PUSH(cx, result->operands, operand(assignment, 1));
}

static enum type type_of(struct compilation *cx, const struct target *target)
{
	const struct scope_variable *variable = root_variable(cx, target);

	if (target->ending == ENDS_IN_TEXT || target->ending == ENDS_IN_NAME ||
	    (target->root == ROOT_VARIABLE && starts_with(target->name, "$$")))
		return TYPE_STRING;
	if (target->root == ROOT_VARIABLE && !variable && !target->steps.count)
		return TYPE_UNKNOWN;
	return variable && !variable->type ? TYPE_STRING : TYPE_LONG;
}

void resolve_target(struct resolver *resolver, struct expr *expr)
{
	struct compilation *cx = resolver->cx;
	bool is_store = expr->kind == EXPR_ASSIGN || expr->kind == EXPR_INCREMENT;
	struct expr *path = is_store ? operand(expr, 0) : expr;
	struct expr result = { .kind = EXPR_TARGET,
			       .span = expr->span,
			       .target = NEW(cx, struct target) };
	struct target *target = result.target;

	*target = (struct target){ .routine = resolver->routine,
				   .text = expr_text(cx, path),
				   .name = "" };
	take_whole(resolver, &result, path);
	if (is_of_entry(cx, target) && !is_store && has_only_literals(result.operands)) {
		*expr = entry_of(cx, expr_clone(cx, expr));
		resolve_expr(resolver, expr, 0);
		return;
	}
	if (is_of_entry(cx, target) && target->steps.count)
		save_only_root(cx, &result);
	if (is_store)
		take_assignment(resolver, &result, expr);
	resolve_operands(resolver, &result, 0);
	result.text = target->name;
	result.type = type_of(cx, target);
	*expr = result;
}
