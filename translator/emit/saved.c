// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * What @entry saves. A value's slot holds a number, or a string's length and then its text. If its
 * fault is deferred, a word before that says whether it was had.
 */
#include "translator/emit/emitter.h"

static const char *emit_slot(struct emitter *emitter, const struct expr *expr)
{
	return emit_temporary(emitter, "s64 *", "(s64 *)(c->saved + %zu)",
			      (size_t)expr->number + expr->defers_fault * sizeof(int64_t));
}

static void emit_plain_save(struct emitter *emitter, const struct expr *save, const char *slot)
{
	const char *value = emit_expr(emitter, operand(save, 0)).code;

	if (save->type == TYPE_STRING)
		emit_line(emitter, "tl_save_string(%s, %s);", slot, value);
	else
		emit_line(emitter, "*%s = %s;", slot, value);
}

void emit_entry_save(struct emitter *emitter, const struct expr *save)
{
	const char *slot = emit_slot(emitter, save), *outer_label = emitter->fault_label;

	if (!save->defers_fault) {
		emit_plain_save(emitter, save, slot);
		return;
	}
	emitter->fault_label = new_name(emitter, "saved");
	emit_plain_save(emitter, save, slot);
	emit_label(emitter, emitter->fault_label);
	emitter->fault_label = outer_label;
	emit_line(emitter, "%s[-1] = tl_defer_fault(c);", slot);
	emit_check(emitter, save->span);
}

struct value emit_saved(struct emitter *emitter, const struct expr *saved)
{
	const char *slot = emit_slot(emitter, saved);

	if (saved->defers_fault)
		emit_failure(emitter, arena_printf(emitter->cx, "!tl_check_saved(c, %s[-1])", slot),
			     saved->span);
	if (saved->type != TYPE_STRING)
		return (struct value){ .code = emit_temporary(emitter, "s64", "*%s", slot) };
	return (struct value){
		emit_temporary(emitter, c_type(TYPE_STRING), "tl_saved_string(%s)", slot), true
	};
}
