// SPDX-License-Identifier: GPL-2.0-or-later
/* See ftrace.h. */
#include <linux/ftrace.h>
#include <linux/hash.h>
#include <linux/slab.h>

#include "../gates.h"
#include "../runner.h"
#include "ftrace.h"

#ifdef CONFIG_DYNAMIC_FTRACE

/* Open addressing. At most a quarter of the slots are in use. */
static struct tl_ftrace_entry *entry_slots __read_mostly;
static u32 entry_mask __read_mostly;
static bool entries_registered;

static __always_inline struct tl_ftrace_entry *entry_slot(unsigned long ip)
{
	u32 i = hash_64(ip, 32) & entry_mask;

	while (unlikely(entry_slots[i].ip != ip) && entry_slots[i].ip)
		i = (i + 1) & entry_mask;
	return &entry_slots[i];
}

/* Needs no recursion guard from ftrace: nothing traceable is called until the CPU is marked busy.
 */
static void entry_hit(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		      struct ftrace_regs *regs)
{
	const struct tl_site *const *sites = entry_slot(ip)->sites;

	if (likely(sites))
		tl_hit(sites, NULL);
}

static void entry_hit_with_registers(unsigned long ip, unsigned long parent_ip,
				     struct ftrace_ops *ops, struct ftrace_regs *regs)
{
	const struct tl_site *const *sites = entry_slot(ip)->sites;

	if (likely(sites))
		tl_hit(sites, ftrace_get_regs(regs));
}

/* Permanent, so that clearing kernel.ftrace_enabled fails, and does not silence the probes. */
static struct ftrace_ops entry_ops = { .func = entry_hit, .flags = FTRACE_OPS_FL_PERMANENT };

/* One unknown address fails a whole batch, so halve it until those stand alone. */
static void add_to_filter(unsigned long *ips, u32 count)
{
	if (!ftrace_set_filter_ips(&entry_ops, ips, count, false, false))
		return;
	if (count == 1) {
		ips[0] = 0;
		return;
	}
	add_to_filter(ips, count / 2);
	add_to_filter(ips + count / 2, count - count / 2);
}

int tl_ftrace_arm(struct tl_ftrace_entry *entries, u32 count)
{
	unsigned long *ips;
	u32 accepted = 0;
	int err;

	if (!count)
		return 0;
	if (tl_program.uses_registers) {
		entry_ops.func = entry_hit_with_registers;
		entry_ops.flags |= FTRACE_OPS_FL_SAVE_REGS;
	}
	entry_mask = roundup_pow_of_two(4 * count) - 1;
	entry_slots = kvcalloc(entry_mask + 1, sizeof(*entry_slots), GFP_KERNEL);
	ips = kvcalloc(count, sizeof(*ips), GFP_KERNEL);
	if (!entry_slots || !ips) {
		kvfree(ips);
		return -ENOMEM;
	}
	for (u32 i = 0; i < count; i++)
		ips[i] = entries[i].ip;
	add_to_filter(ips, count);
	for (u32 i = 0; i < count; i++) {
		entries[i].ip = ips[i];
		if (ips[i]) {
			*entry_slot(ips[i]) = entries[i];
			accepted++;
		}
	}
	kvfree(ips);
	/* An empty filter would trace every function. */
	if (!accepted)
		return 0;
	err = register_ftrace_function(&entry_ops);
	entries_registered = !err;
	return err;
}

/* The filter is replaced in one step, so the entries that stay in it miss nothing. */
static int trace_only(unsigned long *ips, u32 count)
{
	int err = count ? ftrace_set_filter_ips(&entry_ops, ips, count, false, true) : 0;

	if (err || entries_registered == !!count)
		return err;
	err = count ? register_ftrace_function(&entry_ops) : unregister_ftrace_function(&entry_ops);
	entries_registered ^= !err;
	return err;
}

void tl_ftrace_refresh(void)
{
	unsigned long *ips;
	u32 count = 0;

	if (!entry_slots)
		return;
	ips = kvcalloc(entry_mask + 1, sizeof(*ips), GFP_KERNEL);
	for (u32 i = 0; ips && i <= entry_mask; i++) {
		if (entry_slots[i].ip && tl_gates_admit(entry_slots[i].sites))
			ips[count++] = entry_slots[i].ip;
	}
	if (!ips || trace_only(ips, count))
		tl_session_count_loss(TL_LOST_SITE, 1);
	kvfree(ips);
}

/* Unregistering waits for callbacks under way, because the ops belong to a module. */
void tl_ftrace_disarm(void)
{
	if (entries_registered)
		unregister_ftrace_function(&entry_ops);
	if (entry_slots)
		ftrace_free_filter(&entry_ops);
	kvfree(entry_slots);
	entry_slots = NULL;
	entries_registered = false;
}

#else

int tl_ftrace_arm(struct tl_ftrace_entry *entries, u32 count)
{
	for (u32 i = 0; i < count; i++)
		entries[i].ip = 0;
	return 0;
}

void tl_ftrace_refresh(void)
{
}

void tl_ftrace_disarm(void)
{
}

#endif
