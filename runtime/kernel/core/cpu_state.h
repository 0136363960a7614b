/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The state that the runtime keeps beside the context of each CPU, and of the session thread. */
#ifndef TAPLINE_KERNEL_CORE_CPU_STATE_H
#define TAPLINE_KERNEL_CORE_CPU_STATE_H

#include <linux/irqflags.h>
#include <linux/percpu.h>
#include <linux/prandom.h>
#include <linux/sched.h>

#include "runtime/abi/site_data.h"
#include "runtime/kernel/arch/cpu.h"
#include "runtime/kernel/core/budget.h"
#include "runtime/kernel/core/errors.h"
#include "runtime/kernel/core/lock.h"
#include "runtime/kernel/core/overload.h"
#include "runtime/kernel/core/text.h"
#include "runtime/kernel/core/transport.h"

#define TL_MOST_FRAMES 128
/* This is room for a symbol's name, its module's name, and their numbers. */
#define TL_SYMBOL_BYTES 640
/* This is room for a printed line, which may hold a C++ name and two paths. */
#define TL_LINE_BYTES 2048

struct tl_pool_cache;

struct tl_cpu_state {
	struct tl_context context;
	struct tl_stream stream;
	struct tl_meter meter;
	size_t walk_capacity, match_bytes;
	bool is_in_embedded_c;
	bool has_aborted; /* the last handler called abort() */
	u64 lost[TL_LOSS_CAUSES];
	struct tl_pool_cache *pool;
	struct rnd_state random;
	s64 syscall_arguments[TL_SYSCALL_SLOTS]; /* at a call, so that the result stays 0 */
	/* These are scratch space for backtraces, which would take too much of the stack. */
	unsigned long frames[TL_MOST_FRAMES];
	char symbol[TL_SYMBOL_BYTES], line[TL_STRING_BYTES(TL_LINE_BYTES)];
};

DECLARE_PER_CPU(struct tl_cpu_state *, tl_cpu_states);
extern struct tl_cpu_state *tl_thread_state;

static inline struct tl_cpu_state *tl_cpu_state_of(struct tl_context *c)
{
	return container_of(c, struct tl_cpu_state, context);
}

static inline bool tl_is_thread(const struct tl_context *c)
{
	return c->lock_mark == TL_LOCKED_BY_THREAD;
}

static inline bool tl_may_sleep(struct tl_context *c)
{
	return tl_is_thread(c) && !tl_cpu_state_of(c)->is_in_embedded_c;
}

static inline void tl_count_loss(struct tl_context *c, enum tl_loss cause, u64 count)
{
	tl_cpu_state_of(c)->lost[cause] += count;
}

/* The sizes are those of c->match and c->timings. Destroying is safe after a failed creation. */
int tl_cpu_states_create(size_t match_bytes, size_t timing_bytes);
void tl_cpu_states_destroy(void);
/* Returns zeroed memory for kvfree() that shares no cache line with another CPU's, or NULL. */
void *tl_allocate_on_node(size_t size, int node);
/* Handlers run with interrupts off, so a CPU that has run this has ended the one it was in. */
static inline void tl_empty_interrupt(void *unused)
{
}

/* Returns all that the session has lost to @cause so far. */
u64 tl_total_losses(enum tl_loss cause);

/*
 * Between tl_inhibit_probes() and tl_allow_probes(), interrupts are off and no handler runs on this
 * CPU, so the caller may take a lock that handlers take. The calls nest.
 */
struct tl_inhibition {
	unsigned long flags;
	s32 busy_count;
};

void tl_inhibit_probes(struct tl_inhibition *inhibition);
void tl_allow_probes(const struct tl_inhibition *inhibition);

#endif
