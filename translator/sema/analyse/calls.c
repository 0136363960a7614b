// SPDX-License-Identifier: GPL-2.0-or-later
/* The graph of calls. Its cycles are found by Tarjan's search for strongly connected components. */
#include "translator/sema/analyse/analyse.h"

#define SETTLED SIZE_MAX

struct call_search {
	struct compilation *cx;
	/* By routine: 0 before its visit, then the lowest index on the stack that it leads to. */
	size_t *lowest;
	routine_list stack, settled;
};

static void visit_routine(struct call_search *search, struct routine *routine, size_t depth)
{
	size_t index = search->stack.count + 1, *lowest = &search->lowest[routine->number];

	*lowest = index;
	routine->is_recursive = false;
	PUSH(search->cx, search->stack, routine);
	FOR_EACH(callee, routine->callees) {
		if (!can_go_on(search->cx, BOUND_CALL_DEPTH, depth + 1, callee->span))
			break;
		if (!search->lowest[callee->number])
			visit_routine(search, callee, depth + 1);
		/* What is still on the stack leads back here. */
		routine->is_recursive |= search->lowest[callee->number] != SETTLED;
		*lowest = MIN(*lowest, search->lowest[callee->number]);
	}
	for (bool is_root = *lowest == index; is_root && search->stack.count >= index;) {
		struct routine *member = search->stack.items[--search->stack.count];

		search->lowest[member->number] = SETTLED;
		PUSH(search->cx, search->settled, member);
	}
}

routine_list order_by_calls(struct compilation *cx, const struct program *program)
{
	struct call_search search = { .cx = cx,
				      .lowest = NEW_ARRAY(cx, size_t, program->routines.count) };

	FOR_EACH(routine, program->routines) {
		if (!search.lowest[routine->number])
			visit_routine(&search, routine, 0);
	}
	return search.settled;
}
