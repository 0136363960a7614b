/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The path from a probe's callback to a handler.
 *
 * Each CPU has one context, and a hit may use it only with interrupts off. A hit goes like this:
 *
 * 1. It disables interrupts, and checks that the session is running.
 * 2. It claims the context by complementing its busy count. If the context is busy already, the
 *    hit has interrupted a handler, as an NMI or a probe inside the runtime can. It is then
 *    skipped and counted.
 * 3. It runs the handlers of its sites, in script order.
 * 4. It frees the context by negating the count, which also counts the hit for the overload
 *    guard (overload.h).
 *
 * So the usual hit takes no lock and writes nothing that another CPU reads. An interrupt sent to a
 * CPU waits for the handler there, which is the grace period for globals and output.
 *
 * Everything here is inline, so that a provider's callback calls nothing but the handler. If the
 * script reads a thread's clocks, a static key adds the calls that stop and resume them.
 */
#ifndef TAPLINE_KERNEL_CORE_HIT_H
#define TAPLINE_KERNEL_CORE_HIT_H

#include <linux/irqflags.h>

#include "runtime/kernel/base/suspend.h"
#include "runtime/kernel/core/cpu_state.h"
#include "runtime/kernel/core/overhead.h"

/* Whether the session takes hits. A hit that is refused only because of a suspend is a loss. */
static __always_inline bool tl_admits_hit(void)
{
	if (likely(tl_session_is_running()))
		return true;
	if (unlikely(READ_ONCE(tl_is_suspended)))
		raw_cpu_read(tl_cpu_states)->lost[TL_LOST_SUSPENDED]++;
	return false;
}

/* The caller has interrupts off. Returns false if no handler may run now. */
static __always_inline bool tl_claim_context(struct tl_context **result)
{
	struct tl_cpu_state *cpu_state;

	if (unlikely(!tl_admits_hit()))
		return false;
	cpu_state = raw_cpu_read(tl_cpu_states);
	if (unlikely((u32)cpu_state->context.busy_count >= TL_BUSY_COUNT_DUE)) {
		if (tl_is_busy(&cpu_state->context)) {
			cpu_state->lost[TL_LOST_REENTRANT]++;
			return false;
		}
		/* This is inline, since a call here would have every hit save registers. */
		cpu_state->meter.hit_started = tl_arch_cycles();
		WRITE_ONCE(cpu_state->context.busy_count, S32_MAX);
	}
	tl_arch_complement(&cpu_state->context.busy_count);
	cpu_state->context.task = current;
	*result = &cpu_state->context;
	return true;
}

/* Pass the result as @flags below, unless it is known to be TL_INTERRUPTS_ON. */
static __always_inline unsigned long tl_interrupt_flags(void)
{
	unsigned long flags;

	raw_local_save_flags(flags);
	return flags;
}

/* Does what tl_hit_begin() does, for a script with no clocks or a caller that has stopped them. */
static __always_inline bool tl_hit_enter(struct tl_context **result, unsigned long flags)
{
	raw_local_irq_disable();
	if (unlikely(!tl_claim_context(result))) {
		raw_local_irq_restore(flags);
		return false;
	}
	/* Lockdep is told only now, because telling it can itself hit a probe. */
	if (!raw_irqs_disabled_flags(flags))
		trace_hardirqs_off();
	return true;
}

static __always_inline void tl_hit_leave(struct tl_context *c, unsigned long flags)
{
	if (!raw_irqs_disabled_flags(flags))
		trace_hardirqs_on();
	if (unlikely(tl_arch_negate(&c->busy_count)))
		tl_meter_hit(c);
	raw_local_irq_restore(flags);
}

/*
 * Claims this CPU's context and disables interrupts. Returns false if no handler may run now. It
 * may be called in any context, even an NMI.
 */
static __always_inline bool tl_hit_begin(struct tl_context **result, unsigned long *flags)
{
	if (tl_has_clocks() && !tl_clocks_stop(TL_BY_TRACEPOINT))
		return false;
	*flags = tl_interrupt_flags();
	if (likely(tl_hit_enter(result, *flags)))
		return true;
	if (tl_has_clocks())
		tl_clocks_resume();
	return false;
}

static __always_inline void tl_hit_end(struct tl_context *c, unsigned long flags)
{
	tl_hit_leave(c, flags);
	if (tl_has_clocks())
		tl_clocks_resume();
}

static __always_inline void tl_run_first(struct tl_context *c, const struct tl_site *site,
					 struct pt_regs *regs, s64 *arguments)
{
	c->regs = regs;
	if (!__builtin_constant_p(!arguments) || arguments)
		c->arguments = arguments;
	tl_run_site(c, site);
}

/*
 * After a handler has run in @c, says whether the hit goes on to @next, which is NULL at the end of
 * a list. Every loop over a hit's handlers ends by this rule.
 */
static __always_inline bool tl_hit_continues(struct tl_context *c, const struct tl_site *next)
{
	return next && (tl_session_is_running() || tl_session_joins(c, next));
}

/* This is not inline, so that the usual hit, which has one handler, saves few registers. */
void tl_run_others(struct tl_context *c, const struct tl_site *const *sites);

/*
 * Runs the handlers of a NULL-terminated list of at least one site. @regs and @arguments may be
 * NULL.
 */
static __always_inline void tl_hit_with(const struct tl_site *const *sites, struct pt_regs *regs,
					s64 *arguments)
{
	unsigned long flags;
	struct tl_context *c;

	if (unlikely(!tl_hit_begin(&c, &flags)))
		return;
	tl_run_first(c, sites[0], regs, arguments);
	if (unlikely(sites[1]))
		tl_run_others(c, sites + 1);
	tl_hit_end(c, flags);
}

static __always_inline void tl_hit(const struct tl_site *const *sites, struct pt_regs *regs)
{
	tl_hit_with(sites, regs, NULL);
}

/* Returns the only site of a list if tl_hit_alone() can serve it, and otherwise NULL. */
static inline const struct tl_site *tl_lone_site(const struct tl_site *const *sites)
{
	return sites[0] && !sites[1] && !tl_has_clocks() ? sites[0] : NULL;
}

/*
 * Serves the usual hit, for a provider that chooses a callback for each place. Returns whether the
 * handler ran.
 */
static __always_inline bool tl_hit_alone(const struct tl_site *site, struct pt_regs *regs,
					 unsigned long flags)
{
	struct tl_context *c;

	if (unlikely(!tl_hit_enter(&c, flags)))
		return false;
	tl_run_first(c, site, regs, NULL);
	tl_hit_leave(c, flags);
	return true;
}

#endif
