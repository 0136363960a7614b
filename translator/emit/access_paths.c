// SPDX-License-Identifier: GPL-2.0-or-later
/* Reading and changing the traced code's data. See sema/program/access_path.h. */
#include "translator/base/options.h"
#include "translator/emit/emitter.h"
#include "translator/sema/program/access_path.h"

struct reader {
	struct emitter *emitter;
	const struct expr *expr;
	const char **operands;
};

static const char *emit_formula(const struct reader *reader, const struct formula *formula);

/* What fails gives 0, which is all that --skip-badvars asks for. */
static void emit_access_check(const struct reader *reader)
{
	if (reader->emitter->cx->options->skip_bad_variables)
		emit_line(reader->emitter, "c->fault = TL_FAULT_NONE;");
	else
		emit_check(reader->emitter, reader->expr->span);
}

static const char *slot_of(struct compilation *cx, const struct formula *formula)
{
	return arena_printf(cx,
			    formula->step == TL_STEP_REGISTER ? "*tl_register_slot(c->regs, %d)" :
								"c->arguments[%d]",
			    (int)formula->number);
}

static const char *emit_fallible(const struct reader *reader, const struct formula *formula,
				 const char *function)
{
	const char *operand = emit_formula(reader, formula->operands[0]);
	const char *result = emit_temporary(reader->emitter, "s64", "%s(c, %s, %s)", function,
					    c_number(reader->emitter, formula->number), operand);

	emit_access_check(reader);
	return result;
}

static const char *emit_choice(const struct reader *reader, const struct formula *formula)
{
	struct emitter *emitter = reader->emitter;
	const char *result =
		emit_temporary(emitter, "s64", "%s", emit_formula(reader, formula->operands[0]));

	emit_open(emitter, "if (%s)", result);
	emit_line(emitter, "%s = %s;", result, emit_formula(reader, formula->operands[1]));
	emit_else(emitter);
	emit_line(emitter, "%s = %s;", result, emit_formula(reader, formula->operands[2]));
	emit_close(emitter);
	return result;
}

static const char *emit_formula(const struct reader *reader, const struct formula *formula)
{
	struct emitter *emitter = reader->emitter;
	const char *left;

	switch (formula->step) {
	case TL_STEP_NUMBER:
		return c_number(emitter, formula->number);
	case TL_STEP_OPERAND:
		return reader->operands[formula->number];
	case TL_STEP_REGISTER:
	case TL_STEP_ARGUMENT:
		return emit_temporary(emitter, "s64", "%s", slot_of(emitter->cx, formula));
	case TL_STEP_VECTOR:
		left = emit_temporary(emitter, "s64", "tl_vector_word(c, %d)",
				      (int)formula->number);
		emit_access_check(reader);
		return left;
	case TL_STEP_WIDEN:
		return emit_temporary(emitter, "s64", "tl_widen_float(%s)",
				      emit_formula(reader, formula->operands[0]));
	case TL_STEP_STATIC:
		return emit_fallible(reader, formula, "tl_kernel_address");
	case TL_STEP_MAPPED:
		return emit_fallible(reader, formula, "tl_mapped_address");
	case TL_STEP_ENTRY_VALUE:
		return emit_fallible(reader, formula, "tl_entry_value");
	case TL_STEP_LOAD:
		return emit_fallible(reader, formula,
				     reader->expr->path->is_in_process ? "tl_load_from_process" :
									 "tl_load");
	case TL_STEP_THIS_CPU:
		return emit_temporary(emitter, "s64", "tl_this_cpu(%s)",
				      emit_formula(reader, formula->operands[0]));
	case TL_STEP_THIS_THREAD:
		return emit_temporary(emitter, "s64", "tl_this_thread(%s)",
				      emit_formula(reader, formula->operands[0]));
	case TL_STEP_CHOOSE:
		return emit_choice(reader, formula);
	default:
		left = emit_formula(reader, formula->operands[0]);
		return emit_temporary(emitter, "s64", "tl_combine(%d, %s, %s)", formula->step, left,
				      emit_formula(reader, formula->operands[1]));
	}
}

static void emit_word_store(const struct reader *reader, const struct store *store)
{
	struct emitter *emitter = reader->emitter;
	const char *value = emit_formula(reader, store->value), *address;

	if (store->place->step != TL_STEP_LOAD) {
		emit_line(emitter, "%s = %s;", slot_of(emitter->cx, store->place), value);
		return;
	}
	address = emit_formula(reader, store->place->operands[0]);
	emit_line(emitter, "tl_write_integer(c, %d, %s, %s, %s);", (int)store->place->number,
		  address,
		  reader->expr->path->is_in_process ?
			  "true" :
			  arena_printf(emitter->cx, "tl_is_user_address(%s)", address),
		  value);
	emit_access_check(reader);
}

static const char *emit_path_store(const struct reader *reader)
{
	const struct expr *expr = reader->expr;
	const struct access_path *path = expr->path;
	size_t count = expr->operands.count;
	const char *value = path->has_new_value ? reader->operands[count - 1] : "1LL", *old = NULL;

	if (expr->op != OP_NONE) {
		old = emit_formula(reader, path->value);
		value = emit_arithmetic(reader->emitter, expr, old, value);
	}
	reader->operands[count] = value;
	FOR_EACH(store, path->stores)
		emit_word_store(reader, &store);
	return expr->is_postfix ? old : value;
}

static const char *emit_description(const struct reader *reader, const char *buffer)
{
	struct emitter *emitter = reader->emitter;
	size_t count = reader->expr->operands.count;
	const char *operands = emit_temporary(emitter, "s64 *", "(s64 *)(%s)",
					      frame_room(emitter, count * sizeof(int64_t)));

	for (size_t i = 0; i < count; i++)
		emit_line(emitter, "%s[%zu] = %s;", operands, i, reader->operands[i]);
	return emit_temporary(emitter, c_type(TYPE_STRING), "tl_describe(c, %s, %zu, %s)",
			      buffer ? buffer : string_buffer(emitter),
			      add_bytecode(emitter, &reader->expr->path->description), operands);
}

struct value emit_access_path(struct emitter *emitter, const struct expr *expr, const char *buffer)
{
	const struct value *operands = emit_operands(emitter, expr, NULL);
	const struct reader reader = {
		emitter, expr, NEW_ARRAY(emitter->cx, const char *, expr->operands.count + 1)
	};

	for (size_t i = 0; i < expr->operands.count; i++)
		reader.operands[i] = operands[i].code;
	if (expr->path->ending == ENDS_IN_STORE)
		return (struct value){ .code = emit_path_store(&reader) };
	return (struct value){ .code = expr->path->value ?
					       emit_formula(&reader, expr->path->value) :
					       emit_description(&reader, buffer) };
}
