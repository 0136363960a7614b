/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Bounds on one run of a handler. Loops and calls spend actions, which are handed out in slices.
 * What an action costs depends on the script, so the time is read between two slices as well. A
 * short run never reads it.
 */
#ifndef TAPLINE_KERNEL_CORE_BUDGET_H
#define TAPLINE_KERNEL_CORE_BUDGET_H

#include "runtime/kernel/core/context.h"

#define TL_ACTIONS_PER_SLICE 32

/* Handlers that loop, call or scan an array start with this. */
void tl_budget_start(struct tl_context *c);
__attribute__((__cold__)) void tl_budget_renew(struct tl_context *c);

/*
 * Checks the time, for a routine that can take long without spending actions. It may set a fault.
 */
void tl_check_time(struct tl_context *c);

/* The result is negative once the actions are overspent. */
tl_inline s64 tl_actions_left(const struct tl_context *c)
{
	return c->actions + c->actions_beyond_slice;
}

/* Returns false if a fault is set. */
tl_inline bool tl_spend(struct tl_context *c, s64 actions)
{
	c->actions -= actions;
	if (tl_likely(c->actions >= 0))
		return true;
	tl_budget_renew(c);
	return !c->fault;
}

/*
 * A function that calls others starts with this. It may set a fault, and the caller undoes
 * c->nesting either way.
 */
void tl_enter_function(struct tl_context *c, bool recursive);

#endif
