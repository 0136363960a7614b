// SPDX-License-Identifier: GPL-2.0-or-later
/* Reading, changing and deleting variables and the rows of arrays. */
#include "runtime/kernel/maps/walk.h"
#include "translator/emit/emitter.h"

/* A variable or a row whose keys have been evaluated. */
struct lvalue {
	const struct expr *expr;
	const struct variable *variable;
	const char *table; /* arrays only */
	const char *keys; /* ", KEY" for each */
	const char *lvalue; /* for a string in a row, its cells */
};

static struct lvalue locate(struct emitter *emitter, const struct expr *expr, bool only_adds,
			    const struct expr *then)
{
	struct compilation *cx = emitter->cx;
	const struct variable *variable = expr->variable;
	struct value *keys = emit_operands(emitter, expr, then);
	struct lvalue target = { .expr = expr, .variable = variable, .keys = "" };
	const char *storage;

	if (!variable->global) {
		target.lvalue = emitter->local_names[variable->number];
		return target;
	}
	storage = global_storage(emitter, variable, only_adds);
	if (!variable->key_count) {
		target.lvalue = arena_printf(cx, "%s[0]", storage);
		return target;
	}
	target.table = storage;
	if (variable->sharing == TL_SHARED_STRIPED) {
		/*
		 * The handler read it for its lock. The compiler cannot know that it is the same.
		 */
		if (runs_at_hit(emitter->routine))
			keys[variable->stripe_key].code = "thread";
		target.table = arena_printf(cx, "tl_stripe(%s, %s)", storage,
					    keys[variable->stripe_key].code);
	}
	for (size_t i = 0; i < variable->key_count; i++)
		target.keys = arena_printf(cx, "%s, %s", target.keys, keys[i].code);
	return target;
}

static const char *emit_find(struct emitter *emitter, const struct lvalue *target)
{
	return emit_temporary(emitter, "struct tl_row *", "%s_find(%s%s)",
			      global_name(emitter, target->variable), target->table, target->keys);
}

/* Adds the row if it is missing. */
static void emit_obtain(struct emitter *emitter, struct lvalue *target)
{
	const char *row;

	if (!target->table)
		return;
	row = emit_temporary(emitter, "struct tl_row *", "%s_obtain(c, %s%s)",
			     global_name(emitter, target->variable), target->table, target->keys);
	emit_failure(emitter, arena_printf(emitter->cx, "!%s", row), target->expr->span);
	target->lvalue =
		arena_printf(emitter->cx, "%s->cells[%zu]", row, target->variable->key_count);
}

static struct value emit_load(struct emitter *emitter, const struct lvalue *target)
{
	bool is_string = target->variable->type == TYPE_STRING;

	return (struct value){
		emit_temporary(emitter, c_type(target->variable->type),
			       is_string && target->table ? "tl_stored_string(&%s)" : "%s",
			       target->lvalue),
		is_string,
	};
}

struct value emit_read(struct emitter *emitter, const struct expr *variable)
{
	struct lvalue target = locate(emitter, variable, false, NULL);
	size_t cell = target.variable->key_count;
	const char *row;

	if (!target.table)
		return emit_load(emitter, &target);
	row = emit_find(emitter, &target);
	if (variable->type != TYPE_STRING)
		return (struct value){ .code = emit_temporary(emitter, "s64",
							      "%s ? %s->cells[%zu] : 0", row, row,
							      cell) };
	return (struct value){
		emit_temporary(emitter, c_type(TYPE_STRING),
			       "%s ? tl_stored_string(&%s->cells[%zu]) : TL_EMPTY", row, row, cell),
		true,
	};
}

const char *emit_cells(struct emitter *emitter, const struct expr *variable)
{
	struct lvalue target = locate(emitter, variable, false, NULL);
	const char *row;

	if (!target.table)
		return global_storage(emitter, target.variable, false);
	row = emit_find(emitter, &target);
	return emit_temporary(emitter, "const s64 *", "%s ? &%s->cells[%zu] : NULL", row, row,
			      target.variable->key_count);
}

const char *emit_slice(struct emitter *emitter, const struct expr *array)
{
	struct value *keys = emit_operands(emitter, array, NULL);
	unsigned int fixed = 0;
	const char *slice;

	if (!array->operands.count)
		return "NULL";
	slice = emit_temporary(emitter, "struct tl_slice *", "(void *)(%s)",
			       frame_room(emitter, sizeof(struct tl_slice)));
	FOR_EACH(key, array->operands) {
		if (key->kind == EXPR_WILDCARD)
			continue;
		/* The key could be borrowed from a row that is about to be deleted. */
		keys[key_index] = emit_kept(emitter, keys[key_index]);
		emit_line(emitter, "%s->keys[%zu] = %s;", slice, key_index,
			  c_value(emitter, key->type, keys[key_index].code));
		fixed |= 1U << key_index;
	}
	emit_line(emitter, "%s->fixed = %#x;", slice, fixed);
	return slice;
}

struct value emit_membership(struct emitter *emitter, const struct expr *expr)
{
	struct lvalue target;
	const char *result;

	if (!is_many_rows(expr)) {
		target = locate(emitter, expr, false, NULL);
		return (struct value){ .code = emit_temporary(emitter, "s64", "%s != NULL",
							      emit_find(emitter, &target)) };
	}
	result = emit_temporary(emitter, "s64", "tl_has_rows(c, &%s, %s)",
				global_name(emitter, expr->variable), emit_slice(emitter, expr));
	emit_check(emitter, expr->span);
	return (struct value){ .code = result };
}

static void emit_save(struct emitter *emitter, const struct lvalue *target, const char *value)
{
	const struct variable *variable = target->variable;

	if (variable->type != TYPE_STRING) {
		emit_line(emitter, "%s = %s;", target->lvalue, value);
	} else if (target->table) {
		emit_line(emitter, "tl_store_string(c, &%s, %s);", target->lvalue, value);
		emit_check(emitter, target->expr->span);
	} else if (variable->global) {
		emit_line(emitter, "%s = tl_keep(%s_buffer, %s);", target->lvalue,
			  global_name(emitter, variable), value);
	} else {
		emit_line(emitter, "%s = tl_keep(%s, %s);", target->lvalue,
			  emitter->local_buffers[variable->number], value);
	}
}

void emit_store(struct emitter *emitter, const struct expr *scalar, const char *value)
{
	struct lvalue target = locate(emitter, scalar, false, NULL);

	emit_save(emitter, &target, value);
}

struct value emit_assignment(struct emitter *emitter, const struct expr *expr)
{
	const struct expr *source = expr->kind == EXPR_ASSIGN ? operand(expr, 1) : NULL;
	struct lvalue target = locate(emitter, operand(expr, 0), expr->only_adds, source);
	struct value value = source ? emit_expr(emitter, source) : (struct value){ .code = "1LL" },
		     old = { 0 };

	/* Making room for the row may drop the one that the value is borrowed from. */
	if (target.table && target.variable->global->wraps)
		value = emit_kept(emitter, value);
	/* A division that fails must not have added the row. */
	if (target.table && can_divide_by_zero(expr))
		emit_arithmetic(emitter, expr, "0", value.code);
	emit_obtain(emitter, &target);
	if (expr->op == OP_ACCUMULATE) {
		emit_accumulation(emitter, target.variable,
				  emit_temporary(emitter, "s64 *", "&%s", target.lvalue),
				  value.code);
		return value;
	}
	if (expr->op != OP_NONE)
		old = emit_load(emitter, &target);
	if (expr->op == OP_CONCATENATE)
		value.code = emit_temporary(emitter, c_type(TYPE_STRING),
					    "tl_concatenate(%s, %s, %s)", string_buffer(emitter),
					    old.code, value.code);
	else if (expr->op != OP_NONE)
		value.code = emit_arithmetic(emitter, expr, old.code, value.code);
	emit_save(emitter, &target, value.code);
	if (expr->type == TYPE_STRING)
		return emit_load(emitter, &target);
	return expr->is_postfix ? old : value;
}

void emit_delete(struct emitter *emitter, const struct expr *expr)
{
	const struct variable *variable = expr->variable;
	struct lvalue target;
	const char *row;

	if (is_many_rows(expr)) {
		const char *slice = emit_slice(emitter, expr);

		emit_line(emitter, "tl_remove_rows(c, &%s, %s);", global_name(emitter, variable),
			  slice);
		emit_check(emitter, expr->span);
		return;
	}
	target = locate(emitter, expr, false, NULL);
	if (target.table) {
		row = emit_find(emitter, &target);
		emit_line(emitter, "if (%s) tl_delete(c, &%s, %s, %s);", row,
			  global_name(emitter, variable), target.table, row);
	} else if (variable->type == TYPE_STAT) {
		const char *cells = global_storage(emitter, variable, false);

		emit_line(emitter, "__builtin_memset(%s, 0, sizeof(%s));", cells, cells);
	} else {
		emit_line(emitter, "%s = %s;", target.lvalue, c_zero(variable->type));
	}
}
