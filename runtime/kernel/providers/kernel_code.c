// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Places in the kernel's code. A site's address is its distance from _printk, which is exported and
 * moves with the rest of the kernel. Each place gets the cheapest mechanism that serves all its
 * sites: a kretprobe if any is a return, else ftrace at a function's entry, else a kprobe.
 */
#include <linux/kprobes.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "../gates.h"
#include "../primitives.h"
#include "../runner.h"
#include "../saved.h"
#include "../x86.h"
#include "ftrace.h"
#include "places.h"

/* A call holds one instance of a kretprobe until it returns, however long it sleeps. */
#define RETURN_INSTANCE_BYTES 96
#define RETURN_BUDGET_BYTES SZ_32M
#define MOST_RETURN_INSTANCES 4096

struct code_probe {
	struct kretprobe retprobe; /* a plain kprobe uses only its kp */
	const struct tl_site *const *entries;
	const struct tl_site *const *returns;
};

static struct {
	struct tl_places places;
	struct code_probe *probes; /* one for each place */
	struct kprobe **kprobes;
	struct kretprobe **retprobes;
	u32 kprobe_count, retprobe_count;
} code;

static unsigned long place_address(const struct tl_place *place)
{
	return (unsigned long)&_printk + place->site->address;
}

s64 tl_kernel_address(struct tl_context *c, s64 object, s64 offset)
{
	return (unsigned long)&_printk + offset;
}

static int kprobe_hit(struct kprobe *kprobe, struct pt_regs *regs)
{
	tl_hit(container_of(kprobe, struct code_probe, retprobe.kp)->entries, regs);
	return 0;
}

static int retprobe_entered(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	struct kretprobe *retprobe = get_kretprobe(instance);

	/* A call that began before the session did is not reported when it returns. */
	if (unlikely(!retprobe || !tl_session_is_running()))
		return 1;
	if (container_of(retprobe, struct code_probe, retprobe)->entries[0])
		tl_hit(container_of(retprobe, struct code_probe, retprobe)->entries, regs);
	if (retprobe->data_size)
		tl_hit_entry(container_of(retprobe, struct code_probe, retprobe)->returns, regs,
			     NULL, instance->data);
	return 0;
}

static int retprobe_returned(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	struct kretprobe *retprobe = get_kretprobe(instance);

	if (unlikely(!retprobe))
		return 0;
	if (retprobe->data_size)
		tl_hit_return(container_of(retprobe, struct code_probe, retprobe)->returns, regs,
			      NULL, instance->data);
	else
		tl_hit(container_of(retprobe, struct code_probe, retprobe)->returns, regs);
	return 0;
}

static struct code_probe *prepare_probe(const struct tl_place *place)
{
	struct code_probe *probe = &code.probes[place - code.places.places];

	memset(probe, 0, sizeof(*probe));
	probe->retprobe.kp.addr = (kprobe_opcode_t *)place_address(place);
	probe->entries = place->entries;
	probe->returns = place->returns;
	return probe;
}

/* Singly, because register_kprobes() undoes everything at the first refusal. */
static void arm_kprobe(const struct tl_place *place)
{
	struct kprobe *kprobe = &prepare_probe(place)->retprobe.kp;
	int err;

	kprobe->pre_handler = kprobe_hit;
	err = register_kprobe(kprobe);
	if (err)
		tl_refuse_sites(place->entries, err);
	else
		code.kprobes[code.kprobe_count++] = kprobe;
}

static bool arm_retprobe(const struct tl_place *place, int instances)
{
	struct kretprobe *retprobe = &prepare_probe(place)->retprobe;
	int err;

	retprobe->entry_handler = retprobe_entered;
	retprobe->handler = retprobe_returned;
	retprobe->maxactive = instances;
	retprobe->data_size = tl_saved_size(place->returns);
	err = register_kretprobe(retprobe);
	if (err)
		tl_refuse_sites(place->returns, err);
	else
		code.retprobes[code.retprobe_count++] = retprobe;
	return !err;
}

static int instances_per_retprobe(void)
{
	u32 retprobes = 0;

	if (tl_program.pending_returns)
		return tl_program.pending_returns;
	for (u32 i = 0; i < code.places.count; i++)
		retprobes += code.places.places[i].returns[0] != NULL;
	return max_t(u32, 2 * num_possible_cpus(),
		     min_t(u32, MOST_RETURN_INSTANCES,
			   RETURN_BUDGET_BYTES / RETURN_INSTANCE_BYTES / max(retprobes, 1U)));
}

static unsigned long ftrace_site(const struct tl_place *place)
{
	return place->site->flags & TL_SITE_ENTRY ? tl_arch_ftrace_site(place_address(place)) : 0;
}

static int arm_places(struct tl_ftrace_entry *entries, const struct tl_place **entry_places)
{
	int instances = instances_per_retprobe();
	u32 count = 0;
	int err;

	for (u32 i = 0; i < code.places.count; i++) {
		const struct tl_place *place = &code.places.places[i];

		if (fatal_signal_pending(current))
			return -EINTR;
		cond_resched();
		if ((place->returns[0] && arm_retprobe(place, instances)) || !place->entries[0])
			continue;
		entries[count] = (struct tl_ftrace_entry){ ftrace_site(place), place->entries };
		if (entries[count].ip)
			entry_places[count++] = place;
		else
			arm_kprobe(place);
	}
	err = tl_ftrace_arm(entries, count);
	for (u32 i = 0; !err && i < count; i++) {
		if (!entries[i].ip)
			arm_kprobe(entry_places[i]);
	}
	return err;
}

static int kernel_code_arm(const struct tl_site_group *group)
{
	const struct tl_place **entry_places;
	struct tl_ftrace_entry *entries;
	int err = tl_places_init(&code.places, group);

	if (err)
		return err;
	code.probes = kvcalloc(code.places.count, sizeof(*code.probes), GFP_KERNEL);
	code.kprobes = kvcalloc(code.places.count, sizeof(*code.kprobes), GFP_KERNEL);
	code.retprobes = kvcalloc(code.places.count, sizeof(*code.retprobes), GFP_KERNEL);
	entries = kvcalloc(code.places.count, sizeof(*entries), GFP_KERNEL);
	entry_places = kvcalloc(code.places.count, sizeof(*entry_places), GFP_KERNEL);
	if (code.probes && code.kprobes && code.retprobes && entries && entry_places)
		err = arm_places(entries, entry_places);
	else
		err = -ENOMEM;
	kvfree(entry_places);
	kvfree(entries);
	return err;
}

static void refresh_kprobe(struct kprobe *kprobe)
{
	const struct code_probe *probe = container_of(kprobe, struct code_probe, retprobe.kp);

	if (!tl_gates_admit(probe->entries) && !tl_gates_admit(probe->returns))
		disable_kprobe(kprobe);
	else if (enable_kprobe(kprobe))
		tl_session_count_loss(TL_LOST_SITE, 1);
}

static void kernel_code_refresh(void)
{
	for (u32 i = 0; i < code.kprobe_count; i++)
		refresh_kprobe(code.kprobes[i]);
	for (u32 i = 0; i < code.retprobe_count; i++)
		refresh_kprobe(&code.retprobes[i]->kp);
	tl_ftrace_refresh();
}

static void kernel_code_disarm(void)
{
	/* Read first: misses while disarming are of calls that the session no longer wanted. */
	for (u32 i = 0; i < code.kprobe_count; i++)
		tl_session_count_loss(TL_LOST_NESTED_TRAP, code.kprobes[i]->nmissed);
	for (u32 i = 0; i < code.retprobe_count; i++) {
		tl_session_count_loss(TL_LOST_NESTED_TRAP, code.retprobes[i]->kp.nmissed);
		tl_session_count_loss(TL_LOST_RETURN, code.retprobes[i]->nmissed);
	}
	tl_ftrace_disarm();
	unregister_kprobes(code.kprobes, code.kprobe_count);
	unregister_kretprobes(code.retprobes, code.retprobe_count);
	kvfree(code.retprobes);
	kvfree(code.kprobes);
	kvfree(code.probes);
	tl_places_deinit(&code.places);
	memset(&code, 0, sizeof(code));
}

TL_DEFINE_PROVIDER(kernel_code) = {
	.arm = kernel_code_arm,
	.disarm = kernel_code_disarm,
	.refresh = kernel_code_refresh,
};
