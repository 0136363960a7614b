// SPDX-License-Identifier: GPL-2.0-or-later
/* Statements. Every turn of a loop spends an action. */
#include "runtime/kernel/maps/stat.h"
#include "runtime/kernel/maps/walk.h"
#include "translator/emit/emitter.h"
#include "translator/sema/resolve/builtins.h"

static void emit_if(struct emitter *emitter, const struct stmt *stmt)
{
	emit_open(emitter, "if (%s)", emit_expr(emitter, stmt->expr).code);
	emit_stmt(emitter, stmt->body);
	if (stmt->otherwise) {
		emit_else(emitter);
		emit_stmt(emitter, stmt->otherwise);
	}
	emit_close(emitter);
}

static void emit_turn(struct emitter *emitter, const struct stmt *loop)
{
	const char *outer_label = emitter->continue_label;

	emitter->continue_label = new_name(emitter, "next_turn");
	emit_failure(emitter, "!tl_spend(c, 1)", loop->span);
	emit_stmt(emitter, loop->body);
	emit_label(emitter, emitter->continue_label);
	emitter->continue_label = outer_label;
}

static void emit_for(struct emitter *emitter, const struct stmt *stmt)
{
	if (stmt->initial)
		emit_expr(emitter, stmt->initial);
	emit_open(emitter, "for (;;)");
	if (stmt->expr)
		emit_line(emitter, "if (!%s) break;", emit_expr(emitter, stmt->expr).code);
	emit_turn(emitter, stmt);
	if (stmt->step)
		emit_expr(emitter, stmt->step);
	emit_close(emitter);
}

static const char *emit_limit(struct emitter *emitter, const struct foreach *loop)
{
	return loop->limit ? emit_expr(emitter, loop->limit).code : c_number(emitter, INT64_MAX);
}

/* The body may change the statistic, so its row is looked up again for each count. */
static void emit_foreach_bucket(struct emitter *emitter, const struct stmt *stmt)
{
	const struct foreach *loop = stmt->foreach;
	const char *limit = emit_limit(emitter, loop), *index = new_name(emitter, "i");

	emit_open(emitter, "for (s64 %s = 0; %s < %u && %s < %s; %s++)", index, index,
		  operand(loop->array, 0)->variable->histogram.buckets, index, limit, index);
	emit_store(emitter, loop->keys.items[0], index);
	if (loop->value)
		emit_store(emitter, loop->value,
			   arena_printf(emitter->cx, "(%s)[%s]",
					emit_histogram_counts(emitter, loop->array), index));
	emit_turn(emitter, stmt);
	emit_close(emitter);
}

static const char *order_of(struct emitter *emitter, const struct foreach *loop)
{
	size_t column = loop->sort_key == loop->keys.count ? TL_SORT_BY_VALUE : loop->sort_key;

	return arena_printf(emitter->cx, "(struct tl_order){ %zu, %d, %d }",
			    loop->direction == SORT_NONE ? TL_UNSORTED : column,
			    loop->sort_operator ? find_extractor(loop->sort_operator) :
						  TL_EXTRACT_COUNT,
			    loop->direction == SORT_DESCENDING);
}

static void emit_loop_variables(struct emitter *emitter, const struct foreach *loop,
				const char *row)
{
	struct compilation *cx = emitter->cx;

	FOR_EACH(key, loop->keys)
		emit_store(emitter, key,
			   arena_printf(cx,
					key->type == TYPE_STRING ? "tl_string_key(%s, %zu)" :
								   "%s->cells[%zu]",
					row, key_index));
	if (loop->value)
		emit_store(emitter, loop->value,
			   arena_printf(cx,
					loop->value->type == TYPE_STRING ?
						"tl_stored_string(&%s->cells[%zu])" :
						"%s->cells[%zu]",
					row, loop->keys.count));
}

/* The limit comes first: evaluating it could change what the slice's keys are borrowed from. */
static void emit_foreach_row(struct emitter *emitter, const struct stmt *stmt)
{
	const struct foreach *loop = stmt->foreach;
	const char *limit = emit_limit(emitter, loop);
	const char *slice = emit_slice(emitter, loop->array);
	const char *first = emit_temporary(emitter, "size_t", "c->walk_top");
	const char *end = emit_temporary(emitter, "size_t", "%s + tl_list_rows(c, &%s, %s, %s, %s)",
					 first, global_name(emitter, loop->array->variable), slice,
					 order_of(emitter, loop), limit);
	const char *index = new_name(emitter, "i");

	emit_check(emitter, stmt->span);
	emit_line(emitter, "c->walk_top = %s;", end);
	emit_open(emitter, "for (size_t %s = %s; %s < %s; %s++)", index, first, index, end, index);
	emit_loop_variables(emitter, loop,
			    emit_temporary(emitter, "const struct tl_row *",
					   "c->walk_entries[%s].row", index));
	emit_turn(emitter, stmt);
	if (loop->may_clear) {
		const char *any = emit_temporary(emitter, "bool", "tl_has_rows(c, &%s, NULL)",
						 global_name(emitter, loop->array->variable));

		emit_check(emitter, stmt->span);
		emit_line(emitter, "if (!%s) break;", any);
	}
	emit_close(emitter);
	emit_line(emitter, "c->walk_top = %s;", first);
}

static void emit_try(struct emitter *emitter, const struct stmt *stmt)
{
	const char *outer_label = emitter->fault_label, *catch_label = new_name(emitter, "catch");
	const char *walk_top = emit_temporary(emitter, "size_t", "c->walk_top"), *message;

	emit_open(emitter, "if (true)");
	emitter->fault_label = catch_label;
	emit_stmt(emitter, stmt->body);
	emitter->fault_label = outer_label;
	emit_else(emitter);
	emit_label(emitter, catch_label);
	emit_line(emitter, "if (c->fault != TL_FAULT_ERROR) goto %s;", outer_label);
	emit_line(emitter, "c->walk_top = %s;", walk_top);
	message = emit_temporary(emitter, c_type(TYPE_STRING), "tl_catch(c, %s)",
				 string_buffer(emitter));
	if (stmt->expr)
		emit_store(emitter, stmt->expr, message);
	emit_stmt(emitter, stmt->otherwise);
	emit_close(emitter);
}

/* A string goes into the caller's buffer, directly if it can. Embedded C only borrows one. */
static void emit_return(struct emitter *emitter, const struct expr *expr)
{
	if (expr && expr->type == TYPE_VOID) {
		emit_expr(emitter, expr);
	} else if (expr) {
		struct value value =
			emit_expr_into(emitter, expr, expr->type == TYPE_STRING ? "buffer" : NULL);

		emit_line(emitter,
			  value.is_borrowed && !emitter->routine->owner ?
				  "result = tl_keep(buffer, %s);" :
				  "result = %s;",
			  value.code);
	}
	emit_line(emitter, "goto leave;");
}

void emit_stmt(struct emitter *emitter, const struct stmt *stmt)
{
	size_t frame_top = emitter->frame_top;

	switch (stmt->kind) {
	case STMT_BLOCK:
		FOR_EACH(child, stmt->children)
			emit_stmt(emitter, child);
		break;
	case STMT_EXPR:
		emit_expr(emitter, stmt->expr);
		break;
	case STMT_IF:
		emit_if(emitter, stmt);
		break;
	case STMT_FOR:
		emit_for(emitter, stmt);
		break;
	case STMT_FOREACH:
		(stmt->foreach->array->variable ? emit_foreach_row : emit_foreach_bucket)(emitter,
											  stmt);
		break;
	case STMT_BREAK:
		emit_line(emitter, "break;");
		break;
	case STMT_CONTINUE:
		emit_line(emitter, "goto %s;", emitter->continue_label);
		break;
	case STMT_NEXT:
		emit_line(emitter, "goto %s;", emitter->next_label);
		break;
	case STMT_RETURN:
		emit_return(emitter, stmt->expr);
		break;
	case STMT_DELETE:
		emit_delete(emitter, stmt->expr);
		break;
	case STMT_TRY:
		emit_try(emitter, stmt);
		break;
	}
	emitter->frame_top = frame_top;
}
