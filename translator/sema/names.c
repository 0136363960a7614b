// SPDX-License-Identifier: GPL-2.0-or-later
/* Binds the names in one routine, and checks that each construct stands where it may. */
#include "runtime/kernel/stat.h"
#include "translator/sema/builtins.h"
#include "translator/sema/passes.h"

struct resolver {
	struct elaboration *elaboration;
	struct compilation *cx;
	struct routine *routine;
	struct dictionary locals;
	unsigned int loop_depth;
};

/* What a place allows, beyond one plain value. */
enum allowance {
	ALLOW_WHOLE_ARRAY = 1 << 0,
	ALLOW_WILDCARDS = 1 << 1,
	ALLOW_HISTOGRAM = 1 << 2,
};

static void resolve_expr(struct resolver *resolver, struct expr *expr, unsigned int allowed);

static struct variable *add_local(struct resolver *resolver, const char *name, struct span span)
{
	struct variable *local = NEW(resolver->cx, struct variable);

	local->name = name;
	local->span = span;
	local->number = resolver->routine->locals.count;
	PUSH(resolver->cx, resolver->routine->locals, local);
	dictionary_put(resolver->cx, &resolver->locals, name, local);
	return local;
}

static const char *describe_shape(struct compilation *cx, size_t key_count)
{
	if (!key_count)
		return "a single value";
	return arena_printf(cx, "an array with %zu key%s", key_count, key_count == 1 ? "" : "s");
}

static void set_shape(struct compilation *cx, struct variable *variable, size_t key_count,
		      struct span span)
{
	if (!variable->global && key_count) {
		diag_error(cx, span, "an array must be a global");
		diag_hint(cx, "declare it outside any probe: global %s", variable->name);
	} else if (key_count > TL_MAX_KEYS) {
		diag_error(cx, span, "an array can have at most %d keys", TL_MAX_KEYS);
		diag_hint(cx, "join some of them into one string, with sprintf");
	} else if (variable->global && variable->global->is_array && !key_count) {
		diag_error(cx, span, "%s is an array, and is used here without a key",
			   variable->name);
		diag_hint(cx, "write %s[KEY], or go through it with foreach", variable->name);
	} else if (!variable->has_shape) {
		variable->has_shape = true;
		variable->key_count = key_count;
		variable->shaped_at = span;
	} else if (variable->key_count != key_count) {
		diag_error(cx, span, "%s is used here as %s", variable->name,
			   describe_shape(cx, key_count));
		diag_note(cx, variable->shaped_at, "but here it is %s",
			  describe_shape(cx, variable->key_count));
		diag_hint(cx, "give it the same number of keys everywhere, or use two variables");
	}
}

static void resolve_variable(struct resolver *resolver, struct expr *expr, unsigned int allowed)
{
	struct variable *variable = dictionary_get(&resolver->locals, expr->text);

	if (!variable)
		variable = find_global(resolver->elaboration, resolver->routine, expr);
	if (!variable)
		variable = add_local(resolver, expr->text, expr->span);
	expr->variable = variable;
	if (expr->operands.count || !(allowed & ALLOW_WHOLE_ARRAY))
		set_shape(resolver->cx, variable, expr->operands.count, expr->span);
	FOR_EACH(key, expr->operands) {
		if (key->kind != EXPR_WILDCARD || !(allowed & ALLOW_WILDCARDS))
			resolve_expr(resolver, key, 0);
	}
}

/* The array stops being the first operand, and gives the node its name. */
static void absorb_array(struct expr *expr)
{
	expr->text = operand(expr, 0)->text;
	expr->operands.items++;
	expr->operands.count--;
}

static void resolve_membership(struct resolver *resolver, struct expr *expr)
{
	if (operand(expr, 0)->kind != EXPR_VARIABLE) {
		report_unsupported(resolver->cx, expr->span, "'in' with a histogram");
		return;
	}
	absorb_array(expr);
	resolve_variable(resolver, expr, ALLOW_WILDCARDS);
}

static void resolve_index(struct resolver *resolver, struct expr *expr, unsigned int allowed)
{
	struct expr *base = operand(expr, 0);
	unsigned int earlier_errors = resolver->cx->error_count;

	if (base->kind == EXPR_VARIABLE) {
		expr->kind = EXPR_VARIABLE;
		absorb_array(expr);
		resolve_variable(resolver, expr, allowed);
		return;
	}
	resolve_expr(resolver, base, ALLOW_HISTOGRAM);
	if (base->kind == EXPR_HISTOGRAM && expr->operands.count == 2) {
		expr->kind = EXPR_BUCKET;
		resolve_expr(resolver, operand(expr, 1), 0);
	} else if (resolver->cx->error_count == earlier_errors) {
		diag_error(resolver->cx, expr->span, "this cannot be indexed so");
		diag_hint(resolver->cx, "an array takes its keys together, as in a[x, y]; a "
					"histogram takes one");
	}
}

static void resolve_target(struct resolver *resolver, struct expr *target, unsigned int allowed)
{
	unsigned int earlier_errors = resolver->cx->error_count;

	resolve_expr(resolver, target, allowed);
	if (target->kind == EXPR_VARIABLE) {
		target->variable->assignments++;
	} else if (resolver->cx->error_count == earlier_errors) {
		diag_error(resolver->cx, target->span, "this cannot be changed");
		diag_hint(resolver->cx,
			  "only a variable or an array's element can; to compare, use ==");
	}
}

static void resolve_assignment(struct resolver *resolver, struct expr *expr)
{
	struct expr *target = operand(expr, 0);

	resolve_target(resolver, target, 0);
	if (expr->kind == EXPR_ASSIGN)
		resolve_expr(resolver, operand(expr, 1), 0);
	if (expr->op == OP_ACCUMULATE && target->kind == EXPR_VARIABLE &&
	    !target->variable->global) {
		diag_error(resolver->cx, target->span, "a statistic must be a global");
		diag_hint(resolver->cx, "declare it outside any probe: global %s", target->text);
	}
}

static void resolve_operands(struct resolver *resolver, struct expr *expr, unsigned int allowed)
{
	FOR_EACH(operand, expr->operands)
		resolve_expr(resolver, operand, allowed);
}

static void resolve_call(struct resolver *resolver, struct expr *call)
{
	unsigned int allowed = 0;

	if (resolve_print(resolver->cx, call)) {
		if (!call->print->is_formatted && call->operands.count == 1)
			allowed = ALLOW_HISTOGRAM;
	} else if ((call->primitive = find_primitive(call))) {
		call->kind = EXPR_PRIMITIVE;
	} else if ((call->function = find_function(resolver->elaboration, call))) {
		PUSH(resolver->cx, resolver->routine->callees, call->function);
	}
	resolve_operands(resolver, call, allowed);
}

static void resolve_operator(struct resolver *resolver, struct expr *expr, unsigned int allowed)
{
	if (!is_statistic_operator(expr->text)) {
		report_other_operator(resolver->cx, expr);
		return;
	}
	resolve_operands(resolver, expr, 0);
	resolve_statistic(resolver->cx, expr);
	if (expr->kind == EXPR_HISTOGRAM && !(allowed & ALLOW_HISTOGRAM)) {
		diag_error(resolver->cx, expr->span, "a histogram is not a value");
		diag_hint(resolver->cx,
			  "print it on its own, index it, or go through it with foreach");
	}
}

static void resolve_expr(struct resolver *resolver, struct expr *expr, unsigned int allowed)
{
	switch (expr->kind) {
	case EXPR_VARIABLE:
		resolve_variable(resolver, expr, allowed);
		break;
	case EXPR_INDEX:
		resolve_index(resolver, expr, allowed);
		break;
	case EXPR_MEMBERSHIP:
		resolve_membership(resolver, expr);
		break;
	case EXPR_WILDCARD:
		diag_error(resolver->cx, expr->span, "* cannot be a key here");
		diag_hint(resolver->cx, "it can in foreach, in delete, and before 'in'");
		break;
	case EXPR_ASSIGN:
	case EXPR_INCREMENT:
		resolve_assignment(resolver, expr);
		break;
	case EXPR_CALL:
		resolve_call(resolver, expr);
		break;
	case EXPR_OPERATOR:
		resolve_operator(resolver, expr, allowed);
		break;
	case EXPR_TARGET:
	case EXPR_MEMBER:
	case EXPR_PRETTY:
		report_unsupported(resolver->cx, expr->span, "reading the traced code's variables");
		break;
	case EXPR_EMBEDDED:
		report_unsupported(resolver->cx, expr->span, "embedded C");
		break;
	default:
		if (expr->op == OP_MATCH || expr->op == OP_NOT_MATCH || expr->op == OP_ADDRESS)
			report_unsupported(resolver->cx, expr->span,
					   arena_printf(resolver->cx, "the operator %s",
							operation_spelling(expr->op)));
		else
			resolve_operands(resolver, expr, 0);
	}
}

static void resolve_sort_operator(struct resolver *resolver, const struct stmt *stmt)
{
	const struct foreach *loop = stmt->foreach;
	int extractor = find_extractor(loop->sort_operator);

	if (extractor < 0) {
		diag_error(resolver->cx, stmt->span, "rows cannot be sorted by %s",
			   loop->sort_operator);
		diag_hint(resolver->cx, "use @count, @sum, @min, @max, @avg or @variance");
	}
	loop->array->variable->has_squares |= extractor == TL_EXTRACT_VARIANCE;
}

static void resolve_foreach(struct resolver *resolver, const struct stmt *stmt)
{
	struct foreach *loop = stmt->foreach;
	unsigned int earlier_errors = resolver->cx->error_count;

	FOR_EACH(key, loop->keys)
		resolve_target(resolver, key, 0);
	if (loop->value)
		resolve_target(resolver, loop->value, 0);
	if (loop->limit)
		resolve_expr(resolver, loop->limit, 0);
	resolve_expr(resolver, loop->array, ALLOW_WHOLE_ARRAY | ALLOW_WILDCARDS | ALLOW_HISTOGRAM);
	if (resolver->cx->error_count > earlier_errors)
		return;
	if (loop->array->kind == EXPR_VARIABLE) {
		set_shape(resolver->cx, loop->array->variable, loop->keys.count, stmt->span);
		if (loop->sort_operator)
			resolve_sort_operator(resolver, stmt);
	} else if (loop->array->kind != EXPR_HISTOGRAM || loop->keys.count != 1 ||
		   loop->direction == SORT_DESCENDING || loop->sort_key != 0) {
		diag_error(resolver->cx, stmt->span, "foreach cannot go through this so");
		diag_hint(resolver->cx,
			  "it takes an array, or a histogram with one key, in rising order");
	}
}

static void check_jump(struct resolver *resolver, const struct stmt *stmt)
{
	bool in_function = resolver->routine->function;

	if (stmt->kind == STMT_RETURN && !in_function) {
		diag_error(resolver->cx, stmt->span, "return is for functions");
		diag_hint(resolver->cx, "leave a probe's handler with next");
	} else if (stmt->kind == STMT_NEXT && in_function) {
		report_unsupported(resolver->cx, stmt->span, "next in a function");
	} else if ((stmt->kind == STMT_BREAK || stmt->kind == STMT_CONTINUE) &&
		   !resolver->loop_depth) {
		diag_error(resolver->cx, stmt->span, "this is not inside a loop");
		diag_hint(resolver->cx, "leave a handler with next, or a function with return");
	}
	resolver->routine->returns_value |= stmt->kind == STMT_RETURN && stmt->expr;
}

static void resolve_stmt(struct resolver *resolver, struct stmt *stmt)
{
	bool is_loop = stmt->kind == STMT_FOR || stmt->kind == STMT_FOREACH;

	check_jump(resolver, stmt);
	if (stmt->initial)
		resolve_expr(resolver, stmt->initial, 0);
	if (stmt->kind == STMT_DELETE)
		resolve_target(resolver, stmt->expr, ALLOW_WHOLE_ARRAY | ALLOW_WILDCARDS);
	else if (stmt->kind == STMT_TRY && stmt->expr)
		resolve_target(resolver, stmt->expr, 0);
	else if (stmt->expr)
		resolve_expr(resolver, stmt->expr, 0);
	if (stmt->step)
		resolve_expr(resolver, stmt->step, 0);
	if (stmt->foreach)
		resolve_foreach(resolver, stmt);
	FOR_EACH(child, stmt->children)
		resolve_stmt(resolver, child);
	resolver->loop_depth += is_loop;
	if (stmt->body)
		resolve_stmt(resolver, stmt->body);
	resolver->loop_depth -= is_loop;
	if (stmt->otherwise)
		resolve_stmt(resolver, stmt->otherwise);
}

static void add_parameters(struct resolver *resolver)
{
	FOR_EACH(parameter, resolver->routine->function->parameters) {
		if (dictionary_get(&resolver->locals, parameter.name)) {
			diag_error(resolver->cx, parameter.span, "two parameters are called %s",
				   parameter.name);
			diag_hint(resolver->cx, "rename one of them");
		}
		add_local(resolver, parameter.name, parameter.span);
	}
}

static void warn_of_unset_local(struct resolver *resolver, const struct variable *local)
{
	struct suggestions near = { .wanted = local->name };

	FOR_EACH(other, resolver->routine->locals)
		suggestions_offer(&near, other->name);
	FOR_EACH(declaration, resolver->elaboration->library->declarations) {
		if (declaration->global)
			suggestions_offer(&near, declaration->global->name);
	}
	diag_warning(resolver->cx, local->span, "%s is never given a value", local->name);
	diag_hint(resolver->cx, "%s",
		  suggestions_hint(resolver->cx, &near,
				   "to share it between probes, declare it global"));
}

void resolve_names(struct elaboration *elaboration, struct routine *routine)
{
	struct resolver resolver = { elaboration, elaboration->cx, routine };

	if (routine->function)
		add_parameters(&resolver);
	if (routine->body)
		resolve_stmt(&resolver, routine->body);
	FOR_EACH(local, routine->locals) {
		if (local_index >= routine->parameter_count && !local->assignments &&
		    !resolver.cx->error_count)
			warn_of_unset_local(&resolver, local);
	}
}
