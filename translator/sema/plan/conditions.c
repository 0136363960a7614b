// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The conditions of probes. Each is tested at every hit, so it is exact while the probe is armed.
 * Most also have a gate, by which the runtime disarms the probe while the condition is false.
 */
#include <inttypes.h>

#include "translator/sema/plan/plan.h"
#include "translator/sema/program/primitives.h"
#include "translator/sema/resolve/builtins.h"
#include "translator/sema/resolve/embedded.h"

static void note_call(struct expr *expr, void *found)
{
	*(bool *)found |= expr->kind == EXPR_CALL;
}

/* Embedded C may depend on more than the globals, so nothing would tell when it changes. */
static bool can_have_gate(const struct routine *handler)
{
	bool calls = false;

	if (!handler->is_live || !handler->condition_test ||
	    handler->condition_test->kind != STMT_IF || handler->timing == RUNS_ALONE)
		return false;
	visit_expr(handler->condition_test->expr, note_call, &calls);
	return !calls;
}

/* try { __close_gate(GATE, !CONDITION) } catch {}, so that the handler reports any fault. */
static struct stmt *test_gate(struct compilation *cx, const struct routine *handler)
{
	struct span span = handler->condition_test->span;
	struct stmt *attempt = stmt_create(cx, STMT_TRY, span);
	struct expr *call = expr_create(cx, EXPR_PRIMITIVE, span);

	become_primitive(call, PRIMITIVE_NAMED(close_gate));
	PUSH(cx, call->operands, number_create(cx, handler->gate, span));
	PUSH(cx, call->operands, handler->condition_test->expr);
	call->type = TYPE_VOID;
	operand(call, 0)->type = TYPE_LONG;
	attempt->body = stmt_create(cx, STMT_EXPR, span);
	attempt->body->expr = call;
	attempt->otherwise = stmt_create(cx, STMT_BLOCK, span);
	return attempt;
}

void add_gates(struct elaboration *elaboration)
{
	struct compilation *cx = elaboration->cx;
	struct program *program = elaboration->program;

	FOR_EACH(handler, program->routines) {
		if (!can_have_gate(handler))
			continue;
		if (!program->gatekeeper) {
			program->gatekeeper = add_routine(elaboration, "gatekeeper", handler->span);
			program->gatekeeper->timing = RUNS_IN_THREAD;
			program->gatekeeper->result = TYPE_VOID;
			program->gatekeeper->body = stmt_create(cx, STMT_BLOCK, handler->span);
		}
		handler->gate = ++program->gate_count;
		PUSH(cx, program->gatekeeper->body->children, test_gate(cx, handler));
	}
}

struct writer_search {
	const struct program *program;
	bool is_found;
};

static void find_writer_at_hit(struct expr *expr, void *argument)
{
	struct writer_search *search = argument;

	if (!expr->variable || !expr->variable->global)
		return;
	FOR_EACH(routine, search->program->routines)
		search->is_found |= !routine->function && routine->timing == RUNS_AT_HIT &&
				    access_to(&routine->effects, expr->variable) & ~ACCESS_READ;
}

/* The hits that a script wants most come just after the one that has made the condition true. */
void remove_lossy_gates(struct program *program)
{
	FOR_EACH(handler, program->routines) {
		struct writer_search search = { .program = program };

		if (!handler->gate || handler->timing != RUNS_AT_HIT)
			continue;
		visit_expr(handler->condition_test->expr, find_writer_at_hit, &search);
		if (search.is_found)
			handler->gate = 0;
	}
}
