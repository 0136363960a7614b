// SPDX-License-Identifier: GPL-2.0-or-later
/* Works out what each routine may do, itself or through the functions that it calls. */
#include "runtime/kernel/maps/stat.h"
#include "runtime/shared/search.h"
#include "translator/base/options.h"
#include "translator/regex/regex.h"
#include "translator/sema/analyse/analyse.h"
#include "translator/sema/analyse/threads.h"
#include "translator/sema/program/access_path.h"
#include "translator/sema/resolve/builtins.h"

#define EVERY_KEY UINT16_MAX
#define STEPS_PER_USE 10

struct analysis {
	struct compilation *cx;
	struct effects *effects;
	bool checks_loops; /* the effects of functions are complete */
};

static void analyse_expr(struct analysis *analysis, struct expr *expr, bool is_used);
static void analyse_stmt(struct analysis *analysis, struct stmt *stmt);

/* Where its use is in the list, or belongs. */
static size_t index_of_use(const struct effects *effects, const struct variable *global)
{
	return TL_PARTITION_POINT(i, effects->globals.count,
				  effects->globals.items[i].global->number < global->number);
}

unsigned int access_to(const struct effects *effects, const struct variable *global)
{
	size_t index = index_of_use(effects, global);

	return index < effects->globals.count && effects->globals.items[index].global == global ?
		       effects->globals.items[index].access :
		       0;
}

/* Adds it if it is new. The result lasts until the next call. */
static struct global_use *use_of(struct compilation *cx, struct effects *effects,
				 struct variable *global)
{
	size_t index = index_of_use(effects, global), count = effects->globals.count;
	struct global_use *use;

	if (index < count && effects->globals.items[index].global == global)
		return &effects->globals.items[index];
	PUSH(cx, effects->globals, (struct global_use){ 0 });
	use = &effects->globals.items[index];
	memmove(use + 1, use, (count - index) * sizeof(*use));
	*use = (struct global_use){ .global = global };
	return use;
}

/* Returns whether @to has changed. */
static bool merge_effects(struct compilation *cx, struct effects *to, const struct effects *from)
{
	bool changed = from->flags & ~to->flags || from->needs & ~to->needs;

	to->flags |= from->flags;
	to->needs |= from->needs;
	FOR_EACH(added, from->globals) {
		struct global_use *use = use_of(cx, to, added.global), before = *use;

		use->access |= added.access;
		use->other_keys |= added.other_keys;
		changed |= use->access != before.access || use->other_keys != before.other_keys;
	}
	return changed;
}

static void note_repetition(struct effects *effects)
{
	effects->flags |= EFFECT_REPEATS | EFFECT_SPENDS | EFFECT_MAY_FAIL;
}

static void note_access(struct analysis *analysis, struct expr *expr, unsigned int access)
{
	struct variable *variable = expr->variable;
	struct global_use *use;

	FOR_EACH(key, expr->operands)
		analyse_expr(analysis, key, true);
	if (!variable->global)
		return;
	use = use_of(analysis->cx, analysis->effects, variable);
	use->access |= access;
	if (access != ACCESS_READ)
		analysis->effects->flags |= EFFECT_WRITES_GLOBALS;
	if (is_many_rows(expr)) {
		use->other_keys = EVERY_KEY;
		note_repetition(analysis->effects);
		return;
	}
	FOR_EACH(key, expr->operands)
		use->other_keys |= is_thread_id(key) ? 0 : 1U << key_index;
}

static void analyse_assignment(struct analysis *analysis, struct expr *expr, bool is_used)
{
	struct expr *target = operand(expr, 0);

	expr->only_adds = expr->op == OP_ACCUMULATE ||
			  (!is_used && (expr->op == OP_ADD || expr->op == OP_SUBTRACT));
	note_access(analysis, target, expr->only_adds ? ACCESS_ADD : ACCESS_READ | ACCESS_WRITE);
	if (target->operands.count)
		analysis->effects->flags |= EFFECT_MAY_FAIL;
	if (expr->kind == EXPR_ASSIGN)
		analyse_expr(analysis, operand(expr, 1), true);
}

/* Leaves out the effects of its operands, and its use of globals. */
static unsigned int effects_of_operation(const struct expr *expr)
{
	if (can_divide_by_zero(expr))
		return EFFECT_MAY_FAIL;
	if (expr->regex && !expr->regex->state_count)
		return EFFECT_MAY_FAIL | EFFECT_SPENDS;
	switch (expr->kind) {
	case EXPR_PRIMITIVE:
		return effects_of_primitive(expr->primitive);
	case EXPR_ACCESS_PATH:
		return expr->path->effects;
	case EXPR_SAVED:
		return expr->defers_fault ? EFFECT_MAY_FAIL : 0;
	case EXPR_PRINT:
		return (expr->print->returns_string ? 0 : EFFECT_PRINTS) |
		       (expr->text && format_reads_memory(expr->text) ?
				EFFECT_MAY_FAIL | EFFECT_USES_CONTEXT | EFFECT_USES_MEMORY :
				0);
	case EXPR_EXTRACT:
		return expr->number == TL_EXTRACT_COUNT || expr->number == TL_EXTRACT_SUM ?
			       0 :
			       EFFECT_MAY_FAIL;
	case EXPR_HISTOGRAM:
		return EFFECT_MAY_FAIL;
	default:
		return 0;
	}
}

static void analyse_expr(struct analysis *analysis, struct expr *expr, bool is_used)
{
	analysis->effects->flags |= effects_of_operation(expr);
	if (expr->kind == EXPR_PRIMITIVE)
		analysis->effects->needs |= expr->primitive->needs;
	if (expr->kind == EXPR_VARIABLE || expr->kind == EXPR_MEMBERSHIP) {
		note_access(analysis, expr, ACCESS_READ);
	} else if (expr->kind == EXPR_ASSIGN || expr->kind == EXPR_INCREMENT) {
		analyse_assignment(analysis, expr, is_used);
	} else {
		if (expr->kind == EXPR_CALL && analysis->checks_loops)
			merge_effects(analysis->cx, analysis->effects, &expr->function->effects);
		FOR_EACH(operand, expr->operands)
			analyse_expr(analysis, operand, true);
	}
}

/* The loop holds pointers to the array's rows. It can tell only that they have all gone. */
static void check_foreach_body(struct analysis *analysis, const struct stmt *stmt)
{
	const struct variable *array = stmt->foreach->array->variable;
	struct effects *outer = analysis->effects, body = { 0 };

	analysis->effects = &body;
	analyse_stmt(analysis, stmt->body);
	analysis->effects = outer;
	merge_effects(analysis->cx, outer, &body);
	stmt->foreach->may_clear = access_to(&body, array) & ACCESS_CLEAR;
	if (access_to(&body, array) & (ACCESS_WRITE | ACCESS_ADD)) {
		diag_error(analysis->cx, stmt->span, "%s is changed inside this foreach over it",
			   array->name);
		diag_hint(analysis->cx,
			  "note the changes in another array, and make them after the loop");
	}
}

static void analyse_foreach(struct analysis *analysis, struct stmt *stmt)
{
	struct foreach *loop = stmt->foreach;
	struct variable *array = loop->array->variable;

	FOR_EACH(key, loop->keys)
		note_access(analysis, key, ACCESS_WRITE);
	if (loop->value)
		note_access(analysis, loop->value, ACCESS_WRITE);
	if (loop->limit)
		analyse_expr(analysis, loop->limit, true);
	analyse_expr(analysis, loop->array, true);
	if (array) {
		use_of(analysis->cx, analysis->effects, array)->other_keys = EVERY_KEY;
		analysis->effects->flags |= EFFECT_LISTS_ROWS;
	}
	if (array && analysis->checks_loops)
		check_foreach_body(analysis, stmt);
	else
		analyse_stmt(analysis, stmt->body);
}

static void analyse_stmt(struct analysis *analysis, struct stmt *stmt)
{
	if (stmt->kind == STMT_FOR || stmt->kind == STMT_FOREACH)
		note_repetition(analysis->effects);
	if (stmt->initial)
		analyse_expr(analysis, stmt->initial, false);
	if (stmt->kind == STMT_DELETE && !stmt->expr->operands.count)
		note_access(analysis, stmt->expr, ACCESS_CLEAR);
	else if (stmt->expr && (stmt->kind == STMT_DELETE || stmt->kind == STMT_TRY))
		note_access(analysis, stmt->expr, ACCESS_WRITE);
	else if (stmt->expr)
		analyse_expr(analysis, stmt->expr, stmt->kind != STMT_EXPR);
	if (stmt->step)
		analyse_expr(analysis, stmt->step, false);
	FOR_EACH(child, stmt->children)
		analyse_stmt(analysis, child);
	if (stmt->foreach)
		analyse_foreach(analysis, stmt);
	else if (stmt->body)
		analyse_stmt(analysis, stmt->body);
	if (stmt->otherwise)
		analyse_stmt(analysis, stmt->otherwise);
}

static void analyse_routine(struct analysis *analysis, struct routine *routine)
{
	routine->effects = (struct effects){ .flags = routine->list_effects };
	if (is_charged(routine) || routine->is_heavy)
		routine->effects.flags |= EFFECT_SPENDS | EFFECT_MAY_FAIL;
	if (routine->uses_next && !routine->successor)
		routine->effects.flags |= EFFECT_MAY_FAIL;
	/* C can do anything that its macros offer. */
	if (routine->embedded)
		routine->effects.flags |= EFFECT_PRINTS | EFFECT_USES_CONTEXT |
					  EFFECT_USES_REGISTERS | EFFECT_READS_ALIAS;
	find_thread_locals(analysis->cx, routine);
	analysis->effects = &routine->effects;
	analyse_stmt(analysis, routine->body);
}

void find_effects(struct compilation *cx, struct program *program)
{
	routine_list callees_first = order_by_calls(cx, program);
	struct analysis analysis = { .cx = cx };
	bool changed = true;

	FOR_EACH(routine, program->routines)
		analyse_routine(&analysis, routine);
	while (changed) {
		changed = false;
		FOR_EACH(routine, callees_first) {
			FOR_EACH(callee, routine->callees) {
				if (!spend_steps(
					    cx, STEPS_PER_USE * (1 + callee->effects.globals.count),
					    routine->span))
					return;
				changed |= merge_effects(cx, &routine->effects, &callee->effects);
			}
		}
	}
	analysis.checks_loops = true;
	FOR_EACH(routine, program->routines) {
		cx->use_chain = routine->use_chain;
		analysis.effects = &routine->effects;
		if (has_effect(routine, EFFECT_LISTS_ROWS))
			analyse_stmt(&analysis, routine->body);
		/* An error that the run survives is sent like output. */
		if (has_effect(routine, EFFECT_MAY_FAIL) && cx->options->limits.errors)
			routine->effects.flags |= EFFECT_PRINTS;
	}
}

struct effects effects_of(struct compilation *cx, struct stmt *stmt)
{
	struct analysis analysis = { .cx = cx, .checks_loops = true };
	struct effects effects = { 0 };

	analysis.effects = &effects;
	analyse_stmt(&analysis, stmt);
	return effects;
}

static unsigned int needs_of_handler(const struct provider *provider, const struct routine *handler)
{
	unsigned int needs = handler ? handler->effects.needs : 0;

	if (handler && has_effect(handler, EFFECT_FINDS_FILE))
		needs |= TL_NEED_MAPPINGS;
	if (handler && has_effect(handler, EFFECT_NAMES_HIT) &&
	    provider->in_programs != NEVER_IN_PROGRAMS)
		needs |= TL_NEED_MAPPINGS | TL_NEED_SYMBOLS;
	if (needs & TL_NEED_MAPPINGS && provider->timing == RUNS_AT_HIT &&
	    provider->in_programs != ALWAYS_IN_PROGRAMS)
		needs |= TL_NEED_EARLY_TABLES;
	if (provider->timing == RUNS_ALONE)
		needs &= ~TL_NEED_EARLY_INLINES;
	return needs;
}

unsigned int runtime_needs(const struct compilation *cx, const struct program *program)
{
	bool limits_overload = limits_overload_percent(&cx->options->limits) < 100;
	unsigned int needs = program->providers.needs;
	bool has_uprobes = false;

	FOR_EACH(probe, program->probes) {
		needs |= needs_of_handler(probe.provider, probe.handler) |
			 needs_of_handler(probe.provider, probe.handler->at_entry);
		has_uprobes |= probe.provider->in_programs == ALWAYS_IN_PROGRAMS;
	}
	if (has_uprobes && (needs & TL_NEED_CLOCKS || limits_overload))
		needs |= TL_NEED_CALIBRATION_LOOP;
	return needs;
}
