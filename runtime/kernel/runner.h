/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The part of a context that only the runtime sees, and the way into and out of a handler. */
#ifndef TAPLINE_RUNNER_H
#define TAPLINE_RUNNER_H

#include <linux/irqflags.h>
#include <linux/percpu.h>
#include <linux/prandom.h>
#include <linux/sched.h>

#include "budget.h"
#include "lock.h"
#include "overload.h"
#include "pool.h"
#include "session.h"
#include "sleep.h"
#include "stacks.h"
#include "tolls.h"
#include "traits.h"
#include "transport.h"
#include "x86.h"

struct tl_runner {
	struct tl_context context;
	struct tl_stream stream;
	struct tl_meter meter;
	size_t walk_capacity;
	bool is_in_foreign_code;
	bool has_aborted; /* the last handler */
	u64 lost[TL_LOSS_CAUSES];
	struct tl_pool_cache pool;
	struct rnd_state random;
	s64 syscall_arguments[TL_SYSCALL_SLOTS]; /* at a call, so that the result stays 0 */
	/* For stacks.c, which would take too much of the stack. */
	unsigned long frames[TL_MOST_FRAMES];
	char symbol[TL_SYMBOL_BYTES], line[TL_STRING_BYTES(TL_LINE_BYTES)];
};

DECLARE_PER_CPU(struct tl_runner *, tl_cpu_runner);
extern struct tl_runner *tl_thread_runner;

static inline struct tl_runner *tl_runner_of(struct tl_context *c)
{
	return container_of(c, struct tl_runner, context);
}

static inline bool tl_is_thread(const struct tl_context *c)
{
	return c->lock_mark == TL_LOCKED_BY_THREAD;
}

static inline bool tl_may_sleep(struct tl_context *c)
{
	return tl_is_thread(c) && !tl_runner_of(c)->is_in_foreign_code;
}

static inline void tl_count_loss(struct tl_context *c, enum tl_loss cause, u64 count)
{
	tl_runner_of(c)->lost[cause] += count;
}

/* Destroying is safe after a failed creation. */
int tl_runners_create(void);
void tl_runners_destroy(void);
u64 tl_runners_losses(enum tl_loss cause);

/* Whether the session takes hits. One that it would take if the machine were awake is a loss. */
static __always_inline bool tl_admits_hit(void)
{
	if (likely(tl_session_is_running()))
		return true;
	if (unlikely(READ_ONCE(tl_is_asleep)))
		raw_cpu_read(tl_cpu_runner)->lost[TL_LOST_ASLEEP]++;
	return false;
}

/* Interrupts are off. False means that no handler may run now. */
static __always_inline bool tl_claim_context(struct tl_context **result)
{
	struct tl_runner *runner;

	if (unlikely(!tl_admits_hit()))
		return false;
	runner = raw_cpu_read(tl_cpu_runner);
	if (unlikely((u32)runner->context.turnstile >= TL_TURNSTILE_DUE)) {
		if (tl_is_busy(&runner->context)) {
			runner->lost[TL_LOST_REENTRANT]++;
			return false;
		}
		/* Inline, since a call here would have every hit save registers. */
		runner->meter.hit_started = tl_arch_cycles();
		WRITE_ONCE(runner->context.turnstile, S32_MAX);
	}
	tl_arch_complement(&runner->context.turnstile);
	runner->context.task = current;
	*result = &runner->context;
	return true;
}

/* The @flags below are these, unless the caller knows that they are TL_INTERRUPTS_ON. */
static __always_inline unsigned long tl_interrupt_flags(void)
{
	unsigned long flags;

	raw_local_save_flags(flags);
	return flags;
}

/* tl_hit_begin(), for a script that has no clocks or a caller that has stopped them. */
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
	if (unlikely(tl_arch_negate(&c->turnstile)))
		tl_meter_hit(c);
	raw_local_irq_restore(flags);
}

/*
 * Any context, NMI included. Gives this CPU's context, with interrupts off; false means that no
 * handler may run now. Because handlers run with interrupts off, an IPI waits for them all.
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
	c->site = site;
	site->handler(c);
}

/* Not inline, so that the usual hit, which has one handler, saves few registers. */
void tl_run_others(struct tl_context *c, const struct tl_site *const *sites);

/* Runs the handlers of a NULL-terminated list that has at least one site. The rest may be NULL. */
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

/* The site of a list that tl_hit_alone() can serve, or NULL. */
static inline const struct tl_site *tl_lone_site(const struct tl_site *const *sites)
{
	return sites[0] && !sites[1] && !tl_has_clocks() ? sites[0] : NULL;
}

/* The usual hit, for a provider that chooses a callback for each place. Returns whether it ran. */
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

/*
 * Process context. Between these, no handler runs on this CPU, so the caller may take a lock that
 * handlers take. They nest.
 */
struct tl_quiet {
	unsigned long flags;
	s32 turnstile;
};

void tl_quiet_begin(struct tl_quiet *quiet);
void tl_quiet_end(const struct tl_quiet *quiet);

#endif
