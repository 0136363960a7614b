// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Decides where each timer's handler runs and how each global is shared, so that every handler
 * appears atomic at the least cost. "Sharing globals" in docs/runtime.md gives the reasoning.
 */
#include "translator/base/options.h"
#include "translator/sema/plan/plan.h"

/* Of one global, by all the handlers. */
struct total_use {
	unsigned int by_hits, by_all; /* enum access */
	unsigned int other_keys; /* at hits */
	bool has_adder; /* a concurrent handler that does nothing else to it */
};

/* Whether it can run while another handler does. */
static bool is_concurrent(const struct routine *routine)
{
	return !routine->function && routine->timing != RUNS_ALONE;
}

static bool may_need_pages(const struct program *program)
{
	FOR_EACH(probe, program->probes) {
		if (probe.provider->in_programs == ALWAYS_IN_PROGRAMS && probe.sites.count &&
		    handler_has_effect(probe.handler, EFFECT_USES_MEMORY))
			return true;
	}
	return false;
}

/* Only there can a timer merge shards, run long, or wait for a handler that is asleep. */
static bool belongs_in_thread(const struct program *program, const struct total_use *totals,
			      const struct routine *handler)
{
	if (handler->timing == RUNS_IN_THREAD)
		return true;
	if (handler->function || handler->timing != RUNS_AT_HIT_OR_LATER ||
	    has_effect(handler, EFFECT_USES_CONTEXT))
		return false;
	FOR_EACH(use, handler->effects.globals) {
		if (use.access & ~ACCESS_ADD &&
		    (program->may_need_pages || totals[use.global->number].has_adder))
			return true;
	}
	return has_effect(handler, EFFECT_REPEATS);
}

static void note_caught_addition(struct expr *expr, void *unused)
{
	if (expr->only_adds)
		operand(expr, 0)->variable->is_added_to_in_try = true;
	if (expr->kind != EXPR_CALL)
		return;
	FOR_EACH(use, expr->function->effects.globals)
		use.global->is_added_to_in_try |= (use.access & ACCESS_ADD) != 0;
}

static void note_caught_additions(struct stmt *stmt, void *unused)
{
	if (stmt->kind == STMT_TRY)
		visit_exprs(stmt->body, note_caught_addition, NULL);
}

/*
 * Whether an array is full, and which row it drops, depends on all its rows. A sharded one is held
 * to its limit on each CPU, and again when they are merged. SystemTap does that to statistics; with
 * numbers, only a script that goes on after the error could tell.
 */
static bool can_be_sharded(const struct compilation *cx, const struct variable *global)
{
	bool survives_overflow = global->is_added_to_in_try || cx->options->limits.errors ||
				 cx->options->suppress_errors;

	if (!global->key_count || !row_limit(cx, global))
		return true;
	return !global->global->wraps && (global->type == TYPE_STAT || !survives_overflow);
}

static void note_adders(struct total_use *totals, const struct routine *routine)
{
	FOR_EACH(use, routine->effects.globals)
		totals[use.global->number].has_adder |= is_concurrent(routine) &&
							use.access == ACCESS_ADD;
}

static void add_uses(struct total_use *totals, const struct routine *routine)
{
	FOR_EACH(use, routine->effects.globals) {
		struct total_use *total = &totals[use.global->number];

		if (is_concurrent(routine))
			total->by_all |= use.access;
		if (runs_at_hit(routine)) {
			total->by_hits |= use.access;
			total->other_keys |= use.other_keys;
		}
	}
}

static void plan_global(struct compilation *cx, struct variable *global, struct total_use total)
{
	unsigned int thread_keys = ((1U << global->key_count) - 1) & ~total.other_keys;

	if (total.by_hits == ACCESS_ADD && can_be_sharded(cx, global)) {
		global->sharing = TL_SHARED_SHARDED;
		return;
	}
	global->needs_lock = total.by_hits && total.by_all != ACCESS_READ;
	if (global->needs_lock && thread_keys && !global->global->wraps) {
		global->sharing = TL_SHARED_STRIPED;
		global->stripe_key = (size_t)__builtin_ctz(thread_keys);
	}
}

static bool takes_locks(const struct routine *handler)
{
	FOR_EACH(use, handler->effects.globals) {
		if (use.global->needs_lock)
			return true;
	}
	return false;
}

/*
 * A threaded handler merges before it locks. A hit between the two would show in the locked globals
 * and not in the sharded ones, so a handler that locks anything locks all that it reads.
 */
static bool lock_what_would_tear(const struct routine *handler)
{
	bool changed = false;

	if (!handler->is_threaded || !takes_locks(handler))
		return false;
	FOR_EACH(use, handler->effects.globals) {
		if (use.global->sharing == TL_SHARED_SHARDED && use.access & ~ACCESS_ADD) {
			use.global->sharing = TL_SHARED_WHOLE;
			use.global->needs_lock = changed = true;
		}
	}
	return changed;
}

void plan_sharing(struct compilation *cx, struct program *program)
{
	struct total_use *totals = NEW_ARRAY(cx, struct total_use, program->globals.count);
	bool changed = true;

	program->may_need_pages = may_need_pages(program);
	FOR_EACH(routine, program->routines)
		note_adders(totals, routine);
	FOR_EACH(routine, program->routines) {
		routine->is_threaded = belongs_in_thread(program, totals, routine);
		visit_stmts(routine->body, note_caught_additions, NULL);
		add_uses(totals, routine);
	}
	FOR_EACH(global, program->globals)
		plan_global(cx, global, totals[global->number]);
	while (changed) {
		changed = false;
		FOR_EACH(routine, program->routines)
			changed |= lock_what_would_tear(routine);
	}
}
