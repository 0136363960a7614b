// SPDX-License-Identifier: GPL-2.0-or-later
/* Checks a file's declarations, whether or not they are used. */
#include "translator/sema/resolve/checks.h"

#include "translator/base/bounds.h"
#include "translator/base/options.h"
#include "translator/sema/resolve/builtins.h"

static void visit_file(const struct script_file *file, expr_visitor *visit, void *data)
{
	FOR_EACH(function, file->functions)
		visit_exprs(function->body, visit, data);
	FOR_EACH(probe, file->probes) {
		FOR_EACH(point, probe->points)
			visit_expr(point->condition, visit, data);
		visit_exprs(probe->body, visit, data);
		visit_exprs(probe->epilogue, visit, data);
	}
}

bool check_guru(struct compilation *cx, struct span span, const char *what)
{
	if (cx->options->guru || span_outside_macros(span).source->is_library)
		return true;
	diag_error(cx, span, "%s needs guru mode", what);
	diag_hint(cx, "add -g, if you trust the script: it can then crash the machine");
	return false;
}

static void check_expr(struct expr *expr, void *cx)
{
	if (expr->kind == EXPR_EMBEDDED)
		check_guru(cx, expr->span, "embedded C");
	else if (expr->kind == EXPR_OPERATOR)
		check_operator_guru(cx, expr);
	else if (expr->kind == EXPR_CALL)
		check_print_form(cx, expr);
}

static void check_handler_stmt(struct stmt *stmt, void *cx)
{
	if (stmt->kind != STMT_RETURN)
		return;
	diag_error(cx, stmt->span, "return is for functions");
	diag_hint(cx, "leave a probe's handler with next");
}

static void check_alias_name(struct compilation *cx, const struct probe_point *name)
{
	bool has_argument = false;

	FOR_EACH(component, name->components)
		has_argument |= component.argument != NULL;
	if (!name->is_optional && !has_argument)
		return;
	diag_error(cx, name->span, "an alias's name cannot %s",
		   has_argument ? "take an argument" : "end in ? or !");
	diag_hint(cx, "use only names and dots before the =");
}

static void check_function(struct compilation *cx, struct dictionary *counts,
			   const struct function_decl *function)
{
	size_t *namesakes = dictionary_get(counts, function->name);
	struct string_set names = { 0 };

	if (!namesakes)
		dictionary_put(cx, counts, function->name, namesakes = NEW(cx, size_t));
	if (++*namesakes == bound_of(BOUND_OVERLOADS) + 1)
		is_within(cx, BOUND_OVERLOADS, *namesakes, function->span);
	is_within(cx, BOUND_PARAMETERS, function->parameters.count, function->span);
	FOR_EACH(parameter, function->parameters) {
		size_t known = names.strings.count;

		if (string_set_add(cx, &names, parameter.name) == known)
			continue;
		diag_error(cx, parameter.span, "two parameters are called %s", parameter.name);
		diag_hint(cx, "rename one of them");
	}
	if (function->priority && function->priority->number <= 0) {
		diag_error(cx, function->priority->span, "a priority must be positive");
		diag_hint(cx,
			  "the lowest runs first; with none, a script's functions come before 1");
	}
	if (function->embedded)
		check_guru(cx, function->embedded->span, "embedded C");
}

static void check_global(struct compilation *cx, struct dictionary *earlier,
			 struct global_decl *global)
{
	const struct global_decl *first = dictionary_get(earlier, global->name);
	const struct expr *size = global->size;

	if (size && (size->number <= 0 || size->number > INT32_MAX)) {
		diag_error(cx, size->span, "an array cannot have this size");
		diag_hint(cx, "give a size from 1 to %d, or none to let it grow", INT32_MAX);
	}
	if (first)
		report_declared_twice(cx, first, global);
	else
		dictionary_put(cx, earlier, global->name, global);
}

void report_declared_twice(struct compilation *cx, const struct global_decl *first,
			   const struct global_decl *second)
{
	diag_error(cx, second->span, "%s is declared twice", second->name);
	diag_note(cx, first->span, "it was first declared here");
	diag_hint(cx, "remove or rename one of them");
}

void check_form(struct compilation *cx, const struct script_file *file)
{
	struct dictionary globals = { 0 }, functions = { 0 };

	FOR_EACH(code, file->embedded)
		check_expr(code, cx);
	FOR_EACH(global, file->globals)
		check_global(cx, &globals, global);
	FOR_EACH(function, file->functions)
		check_function(cx, &functions, function);
	FOR_EACH(probe, file->probes) {
		FOR_EACH(name, probe->names)
			check_alias_name(cx, name);
		visit_stmts(probe->body, check_handler_stmt, cx);
		visit_stmts(probe->epilogue, check_handler_stmt, cx);
	}
	visit_file(file, check_expr, cx);
}

static void check_operator(struct expr *expr, void *cx)
{
	if (expr->kind == EXPR_OPERATOR)
		check_operator_name(cx, expr);
}

void check_operator_names(struct compilation *cx, const struct script_file *file)
{
	visit_file(file, check_operator, cx);
}
