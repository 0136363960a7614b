// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * @entry. Its operand is resolved for a routine of its own, which runs when the function is
 * entered, but stays where it was written until pruning and typing are done. Then it moves to that
 * routine, and leaves its place in the saved block behind. See runtime/kernel/attach/saved.h.
 */
#include "runtime/kernel/core/text.h"
#include "translator/base/options.h"
#include "translator/sema/builtins.h"
#include "translator/sema/resolver.h"
#include "translator/sema/target.h"

/* What a kretprobe can keep. */
#define MOST_SAVED_BYTES 4096

struct saver {
	struct compilation *cx;
	struct routine *handler;
	struct dictionary saved; /* by their text, the plain targets that have a place already */
};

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
	*resolver->at_entry = (struct resolver){ resolver->elaboration, resolver->cx, entry };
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

bool check_entry(struct compilation *cx, const struct expr *entry)
{
	if (entry->function->scope)
		return true;
	diag_error(cx, entry->span, "@entry is for the handler of a .return probe");
	diag_hint(cx, "elsewhere, use the expression itself, or pass its value to the function");
	return false;
}

static size_t bytes_for(const struct compilation *cx, const struct expr *save)
{
	size_t text_bytes = TL_STRING_BYTES((size_t)cx->options->limits.string_bytes - 1);

	return sizeof(int64_t) * (1 + save->defers_fault) +
	       (save->type == TYPE_STRING ? text_bytes : 0);
}

/* The handler may never use the value, so a fault in only reading it is kept until it does. */
static struct expr *add_save(struct saver *saver, struct expr *value)
{
	struct compilation *cx = saver->cx;
	struct routine *entry = saver->handler->at_entry;
	struct stmt *stmt = stmt_create(cx, STMT_EXPR, value->span);

	stmt->expr = expr_create(cx, EXPR_SAVE, value->span);
	PUSH(cx, stmt->expr->operands, value);
	stmt->expr->type = value->type;
	stmt->expr->defers_fault = value->kind == EXPR_TARGET && !has_side_effects(value) &&
				   value->target->flags & PRIMITIVE_MAY_FAIL;
	if (!entry->saved_bytes)
		entry->saved_bytes = sizeof(int64_t);
	stmt->expr->number = (int64_t)entry->saved_bytes;
	entry->saved_bytes += bytes_for(cx, stmt->expr);
	entry->is_elided = false;
	PUSH(cx, entry->body->children, stmt);
	return stmt->expr;
}

static void move_to_entry(struct expr *expr, void *data)
{
	struct saver *saver = data;
	struct expr *value = expr->kind == EXPR_ENTRY ? operand(expr, 0) : NULL, *save;
	const char *key;

	if (!value)
		return;
	key = value->kind == EXPR_TARGET && !value->is_written && !value->operands.count ?
		      value->target->text :
		      NULL;
	save = key ? dictionary_get(&saver->saved, key) : NULL;
	if (!save)
		save = add_save(saver, value);
	if (key)
		dictionary_put(saver->cx, &saver->saved, key, save);
	*expr = (struct expr){ EXPR_SAVED, expr->span, .number = save->number, .type = save->type,
			       .defers_fault = save->defers_fault };
}

void save_entry_values(struct compilation *cx, struct program *program)
{
	FOR_EACH(routine, program->routines) {
		if (!routine->at_entry || !routine->is_live)
			continue;
		visit_exprs(routine->body, move_to_entry, &(struct saver){ cx, routine });
		if (routine->at_entry->saved_bytes <= MOST_SAVED_BYTES)
			continue;
		cx->trail = routine->trail;
		diag_error(
			cx, routine->span,
			"this probe saves %zu bytes at each entry, and the kernel keeps at most %d",
			routine->at_entry->saved_bytes, MOST_SAVED_BYTES);
		diag_hint(cx,
			  "each string takes MAXSTRINGLEN: lower that, or join them in one @entry");
	}
}
