// SPDX-License-Identifier: GPL-2.0-or-later
/* Runs the handlers of function entries from an ftrace_ops, through a hash table by address. */
#include <linux/ftrace.h>
#include <linux/hash.h>
#include <linux/reboot.h>
#include <linux/slab.h>

#include "runtime/kernel/arch/ftrace.h"
#include "runtime/kernel/attach/gates.h"
#include "runtime/kernel/attach/places.h"
#include "runtime/kernel/core/hit.h"
#include "runtime/kernel/kprobes/ftrace.h"

const struct tl_obstacle tl_ftrace_is_off = { .reason = "ftrace is switched off",
					      .remedy = "run sysctl kernel.ftrace_enabled=1" };

#ifdef CONFIG_DYNAMIC_FTRACE

struct tl_ftrace {
	struct ftrace_ops ops;
	bool is_registered;
	u32 mask, count;
	struct tl_ftrace_entry slots[]; /* open addressing; at most a quarter are in use */
};

static __always_inline struct tl_ftrace_entry *entry_slot(struct ftrace_ops *ops, unsigned long ip)
{
	struct tl_ftrace *tracer = container_of(ops, struct tl_ftrace, ops);
	u32 i = hash_64(ip, 32) & tracer->mask;

	while (unlikely(tracer->slots[i].ip != ip) && tracer->slots[i].ip)
		i = (i + 1) & tracer->mask;
	return &tracer->slots[i];
}

/* This needs no protection from recursion, as it calls nothing traceable until the CPU is busy. */
static void entry_hit(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		      struct ftrace_regs *regs)
{
	const struct tl_site *const *sites = entry_slot(ops, ip)->sites;

	if (likely(sites))
		tl_hit(sites, NULL);
}

static void entry_hit_alone(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			    struct ftrace_regs *regs)
{
	const struct tl_site *const *sites = entry_slot(ops, ip)->sites;

	if (likely(sites))
		tl_hit_alone(sites[0], NULL, tl_interrupt_flags());
}

static void entry_hit_with_registers(unsigned long ip, unsigned long parent_ip,
				     struct ftrace_ops *ops, struct ftrace_regs *regs)
{
	const struct tl_site *const *sites = entry_slot(ops, ip)->sites;

	if (likely(sites && tl_arch_ftrace_regs(regs)))
		tl_hit(sites, tl_arch_ftrace_regs(regs));
}

static void entry_hit_charged(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			      struct ftrace_regs *regs)
{
	bool has_registers = ops->flags & TL_ARCH_FTRACE_WITH_REGS;

	if (!tl_clocks_stop(has_registers ? TL_BY_FTRACE_WITH_REGISTERS : TL_BY_FTRACE))
		return;
	(has_registers ? entry_hit_with_registers : entry_hit)(ip, parent_ip, ops, regs);
	tl_clocks_resume();
}

/*
 * One unknown address fails a whole batch, so halve it until those stand alone, and zero them. Each
 * try replaces the filter: adding to it would copy all that it has. Returns whether all are known.
 */
static bool try_filter(struct ftrace_ops *ops, unsigned long *ips, u32 count)
{
	if (!ftrace_set_filter_ips(ops, ips, count, false, true))
		return true;
	if (count == 1) {
		ips[0] = 0;
	} else {
		try_filter(ops, ips, count / 2);
		try_filter(ops, ips + count / 2, count - count / 2);
	}
	return false;
}

static ftrace_func_t callback_for(const struct tl_ftrace_entry *entries, u32 count,
				  bool saves_registers)
{
	if (tl_has_clocks())
		return entry_hit_charged;
	if (saves_registers)
		return entry_hit_with_registers;
	while (count && tl_lone_site(entries[count - 1].sites))
		count--;
	return count ? entry_hit : entry_hit_alone;
}

static struct tl_ftrace *tracer_create(const struct tl_ftrace_entry *entries, u32 count,
				       bool saves_registers)
{
	u32 slots = roundup_pow_of_two(4 * count);
	struct tl_ftrace *tracer = kvzalloc(struct_size(tracer, slots, slots), GFP_KERNEL);

	if (!tracer)
		return NULL;
	tracer->mask = slots - 1;
	tracer->ops.func = callback_for(entries, count, saves_registers);
	/*
	 * Permanent, so that clearing kernel.ftrace_enabled fails, and does not silence the probes.
	 */
	tracer->ops.flags = FTRACE_OPS_FL_PERMANENT |
			    (saves_registers ? TL_ARCH_FTRACE_WITH_REGS : 0);
	return tracer;
}

int tl_ftrace_prepare(struct tl_ftrace_entry *entries, u32 count, bool saves_registers,
		      struct tl_ftrace **result)
{
	struct tl_ftrace *tracer = count ? tracer_create(entries, count, saves_registers) : NULL;
	unsigned long *ips = tracer ? kvcalloc(count, sizeof(*ips), GFP_KERNEL) : NULL;
	bool is_filtered;
	int err = 0;

	*result = tracer;
	if (!ips)
		return count ? -ENOMEM : 0;
	for (u32 i = 0; i < count; i++)
		ips[i] = entries[i].ip;
	is_filtered = try_filter(&tracer->ops, ips, count);
	for (u32 i = 0; i < count; i++) {
		entries[i].ip = ips[i];
		if (ips[i]) {
			*entry_slot(&tracer->ops, ips[i]) = entries[i];
			ips[tracer->count++] = ips[i];
		}
	}
	if (!is_filtered && tracer->count)
		err = ftrace_set_filter_ips(&tracer->ops, ips, tracer->count, false, true);
	kvfree(ips);
	return err;
}

int tl_ftrace_arm(struct tl_ftrace *tracer)
{
	int err;

	/* An empty filter would trace every function. */
	if (!tracer || !tracer->count)
		return 0;
	err = register_ftrace_function(&tracer->ops);
	tracer->is_registered = !err;
	if (err != TL_FTRACE_IS_OFF)
		return err;
	for (u32 i = 0; i <= tracer->mask; i++) {
		if (tracer->slots[i].ip)
			tl_refuse_sites_for(tracer->slots[i].sites, &tl_ftrace_is_off);
	}
	return 0;
}

/*
 * The filter is replaced in one step, so the entries that stay in it miss nothing. The tracer stays
 * registered: unregistering waits for a worker on every CPU, which a real-time task can starve. An
 * empty filter would trace every function, so it gets one that hardly ever runs, or stays as it is.
 */
static int trace_only(struct tl_ftrace *tracer, unsigned long *ips, u32 count)
{
	if (count)
		return ftrace_set_filter_ips(&tracer->ops, ips, count, false, true);
	ftrace_set_filter_ip(&tracer->ops, (unsigned long)unregister_reboot_notifier, false, true);
	return 0;
}

void tl_ftrace_refresh(struct tl_ftrace *tracer)
{
	unsigned long *ips;
	u32 count = 0;

	if (!tracer || !tracer->is_registered)
		return;
	ips = kvcalloc(tracer->mask + 1, sizeof(*ips), GFP_KERNEL);
	for (u32 i = 0; ips && i <= tracer->mask; i++) {
		if (tracer->slots[i].ip && tl_gates_admit(tracer->slots[i].sites))
			ips[count++] = tracer->slots[i].ip;
	}
	if (!ips || trace_only(tracer, ips, count))
		tl_session_count_loss(TL_LOST_REARMING, 1);
	kvfree(ips);
}

/* Unregistering waits for callbacks under way, because the ops are not the kernel's own data. */
void tl_ftrace_disarm(struct tl_ftrace *tracer)
{
	if (!tracer)
		return;
	if (tracer->is_registered)
		unregister_ftrace_function(&tracer->ops);
	ftrace_free_filter(&tracer->ops);
	kvfree(tracer);
}

bool tl_ftrace_can_trace(unsigned long ip)
{
	struct ftrace_ops ops = {};
	int err = ftrace_set_filter_ip(&ops, ip, false, false);

	ftrace_free_filter(&ops);
	return !err;
}

#else

int tl_ftrace_prepare(struct tl_ftrace_entry *entries, u32 count, bool saves_registers,
		      struct tl_ftrace **result)
{
	for (u32 i = 0; i < count; i++)
		entries[i].ip = 0;
	*result = NULL;
	return 0;
}

int tl_ftrace_arm(struct tl_ftrace *tracer)
{
	return 0;
}

void tl_ftrace_refresh(struct tl_ftrace *tracer)
{
}

void tl_ftrace_disarm(struct tl_ftrace *tracer)
{
}

bool tl_ftrace_can_trace(unsigned long ip)
{
	return false;
}

#endif
