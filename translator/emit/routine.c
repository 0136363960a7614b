// SPDX-License-Identifier: GPL-2.0-or-later
/* Functions and handlers: what goes around a body. */
#include "runtime/kernel/core/text.h"
#include "translator/base/options.h"
#include "translator/emit/emitter.h"

/* Further locals live in the frame, so that a routine takes little of the kernel's stack. */
#define MOST_LOCALS_ON_STACK 24

const char *routine_name(struct emitter *emitter, const struct routine *routine)
{
	const struct routine *twin = emitter->twins ? emitter->twins[routine->number] : NULL;

	routine = twin ? twin : routine;
	return c_name(emitter, 'r', routine->number, routine->name);
}

static const char *signature(struct emitter *emitter, const struct routine *routine)
{
	const char *parameters = routine->function ? ", char *frame" : "";

	if (routine->result == TYPE_STRING)
		parameters = ", char *frame, char *buffer";
	for (size_t i = 0; i < routine->parameter_count; i++)
		parameters = arena_printf(emitter->cx, "%s, %s p%zu", parameters,
					  c_type(routine->locals.items[i]->type), i);
	return arena_printf(emitter->cx, "static %s %s(struct tl_context *c%s)",
			    c_type(routine->result), routine_name(emitter, routine), parameters);
}

void emit_prototype(struct emitter *emitter, const struct routine *function)
{
	if (function->embedded)
		emit_embedded_declarations(emitter, function);
	emit_line(emitter, "%s;", signature(emitter, function));
}

static void note_local(struct expr *expr, void *is_used)
{
	if (expr->variable && !expr->variable->global)
		((bool *)is_used)[expr->variable->number] = true;
}

/* Those that pruning has left unused take no number, so that they do not set handlers apart. */
static void emit_locals(struct emitter *emitter, const struct routine *routine)
{
	struct compilation *cx = emitter->cx;
	bool *is_used = NEW_ARRAY(cx, bool, routine->locals.count);
	size_t count = 0;

	emitter->local_names = NEW_ARRAY(cx, const char *, routine->locals.count);
	emitter->local_buffers = NEW_ARRAY(cx, const char *, routine->locals.count);
	visit_exprs(routine->body, note_local, is_used);
	FOR_EACH(local, routine->locals) {
		const char *type = c_type(local->type),
			   *name = c_name(emitter, 'l', count, local->name);
		const char *initial = local->number < routine->parameter_count ?
					      arena_printf(cx, "p%zu", local->number) :
					      c_zero(local->type);

		if (!is_used[local->number])
			continue;
		if (count++ < MOST_LOCALS_ON_STACK) {
			emit_line(emitter, "%s %s = %s;", type, name, initial);
		} else {
			name = arena_printf(cx, "(*(%s *)(%s))", type,
					    frame_room(emitter, sizeof(struct tl_string)));
			emit_line(emitter, "%s = %s;", name, initial);
		}
		emitter->local_names[local->number] = name;
		if (local->type == TYPE_STRING && local->assignments)
			emitter->local_buffers[local->number] = string_buffer(emitter);
	}
}

/* It gets the arguments as they were given, and this function's frame. */
static void emit_next_overload(struct emitter *emitter, const struct routine *function)
{
	const char *arguments = function->result == TYPE_STRING ? ", buffer" : "";

	emit_line(emitter, "goto leave;");
	emit_label(emitter, "next_overload");
	for (size_t i = 0; i < function->parameter_count; i++)
		arguments = arena_printf(emitter->cx, "%s, p%zu", arguments, i);
	if (function->successor)
		emit_line(emitter, "%s%s(c, frame%s);",
			  function->result == TYPE_VOID ? "" : "result = ",
			  routine_name(emitter, function->successor), arguments);
	else
		emit_line(emitter, "tl_fail(c, TL_CAUSE_OVERLOADS, \"all functions exhausted\");");
}

static void emit_function_body(struct emitter *emitter, const struct routine *function)
{
	bool returns = function->result != TYPE_VOID;

	if (returns)
		emit_line(emitter, "%s result = %s;", c_type(function->result),
			  c_zero(function->result));
	if (has_effect(function, EFFECT_LISTS_ROWS))
		emit_line(emitter, "size_t walk_top = c->walk_top;");
	emitter->fault_label = "leave";
	emitter->next_label = "next_overload";
	if (is_charged(function)) {
		emit_line(emitter, "tl_enter_function(c, %d);", function->is_recursive);
		emit_line(emitter, "TL_FAIL_IF(c->fault, 0, leave);");
	}
	if (function->embedded) {
		emit_embedded_call(emitter, function);
	} else {
		emit_locals(emitter, function);
		emit_stmt(emitter, function->body);
	}
	if (function->uses_next)
		emit_next_overload(emitter, function);
	emit_label(emitter, "leave");
	if (has_effect(function, EFFECT_LISTS_ROWS))
		emit_line(emitter, "c->walk_top = walk_top;");
	if (function->is_recursive)
		emit_line(emitter, "c->nesting--;");
	if (returns)
		emit_line(emitter, "return result;");
}

/* In the order in which every handler takes them. */
static variable_list locked_globals(struct emitter *emitter, const struct routine *handler)
{
	variable_list locked = { 0 };

	FOR_EACH(use, handler->effects.globals) {
		if (handler->timing != RUNS_ALONE && use.global->needs_lock)
			PUSH(emitter->cx, locked, use.global);
	}
	return locked;
}

/* All the ways in which @handler uses sharded globals, or only those that are arrays. */
static unsigned int shard_access(const struct routine *handler, bool only_arrays)
{
	unsigned int access = 0;

	FOR_EACH(use, handler->effects.globals) {
		if (use.global->sharing == TL_SHARED_SHARDED &&
		    (use.global->key_count || !only_arrays))
			access |= use.access;
	}
	return access;
}

static void emit_merge(struct emitter *emitter, const struct routine *handler)
{
	unsigned int to_arrays = shard_access(handler, true);

	if (to_arrays & ~ACCESS_ADD)
		emit_line(emitter, "if (!tl_merge_shards(c)) return;");
	else if (shard_access(handler, false) & ~ACCESS_ADD)
		emit_line(emitter, "tl_merge_scalar_shards(c);");
	if (to_arrays == ACCESS_ADD)
		emit_line(emitter, "tl_master_claim();");
}

static const char *lock_call(struct emitter *emitter, const struct variable *global, bool unlocks)
{
	const char *verb = unlocks ? "unlock" : "lock", *context = unlocks ? "" : "c, ";
	const char *storage = global_storage(emitter, global, false), *lock;

	if (global->sharing == TL_SHARED_STRIPED && emitter->routine->is_threaded)
		return arena_printf(emitter->cx, "tl_%s_stripes(%s%s)", verb, context, storage);
	if (global->sharing == TL_SHARED_STRIPED)
		lock = arena_printf(emitter->cx, "tl_stripe(%s, thread)->lock", storage);
	else if (global->key_count)
		lock = arena_printf(emitter->cx, "%s->lock", storage);
	else
		lock = arena_printf(emitter->cx, "%s_lock", global_name(emitter, global));
	return arena_printf(emitter->cx, "tl_%s(%s&%s)", verb, context, lock);
}

static bool may_move_gates(const struct program *program, const struct routine *handler)
{
	FOR_EACH(use, handler->effects.globals) {
		if (program->gatekeeper && handler->timing != RUNS_ALONE &&
		    use.access & ~ACCESS_READ &&
		    access_to(&program->gatekeeper->effects, use.global))
			return true;
	}
	return false;
}

/* Only the handlers that were written by someone. */
static bool is_timed(const struct emitter *emitter, const struct routine *handler)
{
	return emitter->cx->options->time_handlers && !handler->owner && !handler->is_entry &&
	       handler != emitter->program->gatekeeper;
}

static void emit_handler_start(struct emitter *emitter, const struct routine *handler,
			       variable_list locked)
{
	if (has_effect(handler, EFFECT_READS_MATCH))
		emit_line(emitter, "tl_remember_match(c, NULL, TL_EMPTY);");
	if (has_effect(handler, EFFECT_PRINTS))
		emit_line(emitter, "c->stamp = 0;");
	if (has_effect(handler, EFFECT_SPENDS))
		emit_line(emitter, "tl_budget_start(c);");
	if (shard_access(handler, false) & ACCESS_ADD)
		emit_line(emitter, "tl_choose_shard(c);");
	if (handler->is_threaded)
		emit_merge(emitter, handler);
	if (handler->is_threaded && locked.count)
		emit_line(emitter, "tl_thread_hold(c);");
	else if (locked.count)
		emit_line(emitter, "s64 thread = tl_tid(c);");
	FOR_EACH(global, locked)
		emit_line(emitter, "if (!%s) goto without%zu;", lock_call(emitter, global, false),
			  global_index);
}

static void emit_handler_body(struct emitter *emitter, const struct routine *handler)
{
	variable_list locked = locked_globals(emitter, handler);
	struct stmt rest = *handler->body;

	if (handler->filter_count) {
		rest.children.items += handler->filter_count;
		rest.children.count -= handler->filter_count;
	}
	emit_line(emitter, "char *frame = c->frame;");
	if (is_timed(emitter, handler))
		emit_line(emitter, "u64 start = tl_cycles();");
	emit_locals(emitter, handler);
	emitter->next_label = "done";
	for (size_t i = 0; i < handler->filter_count; i++)
		emit_stmt(emitter, handler->body->children.items[i]);
	emit_handler_start(emitter, handler, locked);
	emitter->next_label = "leave";
	emitter->fault_label = "failed";
	emit_stmt(emitter, &rest);
	if (handler->saved_bytes)
		emit_line(emitter, "*(s64 *)c->saved = true;");
	emit_label(emitter, "leave");
	if (may_move_gates(emitter->program, handler))
		emit_line(emitter, "tl_gates_touch();");
	for (size_t i = locked.count; i-- > 0;) {
		emit_line(emitter, "%s;", lock_call(emitter, locked.items[i], true));
		emit_label(emitter, arena_printf(emitter->cx, "without%zu", i));
	}
	if (handler->is_threaded && locked.count)
		emit_line(emitter, "tl_thread_release(c);");
	emit_label(emitter, "done");
	if (is_timed(emitter, handler))
		emit_line(emitter, "tl_note_cycles(c, start);");
	emit_line(emitter, "return;");
	emit_label(emitter, "failed");
	if (has_effect(handler, EFFECT_MAY_FAIL))
		emit_line(emitter, "tl_blame(c, %zu);", location_number(emitter, handler->span));
	emit_line(emitter, "tl_handler_failed(c);");
	emit_line(emitter, "goto leave;");
}

/*
 * The many handlers of a wildcard over aliases mostly come out alike, and only one is compiled. One
 * that runs once is compiled for size, which is also quicker to compile.
 */
static void emit_handler(struct emitter *emitter, const struct routine *handler)
{
	FILE *out = emitter->out;
	size_t size;
	char *body;

	emitter->out = open_text(&body, &size);
	emitter->depth++;
	emit_handler_body(emitter, handler);
	emitter->depth--;
	fclose(emitter->out);
	emitter->out = out;
	emitter->twins[handler->number] = dictionary_get(&emitter->handlers, body);
	if (emitter->twins[handler->number]) {
		free(body);
		return;
	}
	arena_adopt(emitter->cx, body);
	dictionary_put(emitter->cx, &emitter->handlers, body, (void *)handler);
	emit_open(emitter, "%s%s",
		  handler->timing == RUNS_ALONE ? "__attribute__((__cold__)) " : "",
		  signature(emitter, handler));
	fputs(body, out);
	emit_close(emitter);
}

size_t emit_routine(struct emitter *emitter, const struct routine *routine)
{
	emitter->routine = routine;
	emitter->name_count = 0;
	emitter->frame_top = 0;
	emitter->frame_peak = 0;
	if (routine->function) {
		emit_open(emitter, "%s", signature(emitter, routine));
		emit_function_body(emitter, routine);
		emit_close(emitter);
	} else {
		emit_handler(emitter, routine);
	}
	return emitter->frame_peak;
}
