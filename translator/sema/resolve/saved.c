// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * @entry. Its operand is resolved for a routine of its own, which runs when the function is
 * entered, but stays where it was written until pruning and typing are done.
 */
#include "translator/sema/program/access_path.h"
#include "translator/sema/resolve/builtins.h"
#include "translator/sema/resolve/resolver.h"

static struct resolver *entry_resolver(struct resolver *resolver)
{
	struct routine *routine = resolver->routine, *entry;

	if (resolver->at_entry)
		return resolver->at_entry;
	entry = add_routine(resolver->elaboration, "entry", routine->span);
	entry->body = stmt_create(resolver->cx, STMT_BLOCK, routine->span);
	entry->scope = routine->scope && !routine->function ? routine->scope->at_entry : NULL;
	entry->timing = routine->timing;
	entry->is_entry = entry->is_elided = true;
	entry->has_no_probe = routine->has_no_probe;
	routine->at_entry = entry;
	resolver->at_entry = NEW(resolver->cx, struct resolver);
	*resolver->at_entry = (struct resolver){ .elaboration = resolver->elaboration,
						 .cx = resolver->cx,
						 .routine = entry };
	return resolver->at_entry;
}

void resolve_entry(struct resolver *resolver, struct expr *expr)
{
	if (!check_usage(resolver->cx, expr, expr->operands.count == 1, "(EXPRESSION)"))
		return;
	if (resolver->routine->is_entry) {
		*expr = *operand(expr, 0);
		resolve_expr(resolver, expr, 0);
		return;
	}
	resolve_expr(entry_resolver(resolver), operand(expr, 0), 0);
	expr->kind = EXPR_ENTRY;
	expr->function = resolver->routine->at_entry;
}
