// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Places in the code of the kernel and its modules. A site's address is its distance from its
 * object's anchor. Each place gets the cheapest mechanism that serves all its sites: a kretprobe if
 * any is a return, else ftrace at a function's entry, else a kprobe.
 */
#include <linux/kprobes.h>
#include <linux/sched/signal.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "../allowance.h"
#include "../clocks/calibration.h"
#include "../compat/rcu.h"
#include "../gates.h"
#include "../objects.h"
#include "../places.h"
#include "../refusals.h"
#include "../runner.h"
#include "../saved.h"
#include "../traits.h"
#include "../unwind.h"
#include "ftrace.h"
#include "guards.h"
#include "optimiser.h"
#include "x86_kprobes.h"

/* A call holds one instance of a kretprobe until it returns, however long it sleeps. */
#define RETURN_INSTANCE_BYTES 96
#define RETURN_BUDGET_BYTES SZ_32M
#define MOST_RETURN_INSTANCES 4096
#define REMOVAL_PATIENCE (2 * HZ)
#define MOST_KPROBES_OUTLASTING_FTRACE 1000

struct code_probe {
	struct kretprobe retprobe; /* a plain kprobe uses only its kp */
	const struct tl_site *const *entries;
	const struct tl_site *const *returns;
	const struct tl_site *lone_entry, *lone_return; /* see tl_lone_site() */
	bool has_guarded_return;
	u32 return_misses; /* these two are what collect_misses() last saw */
	unsigned long nested_misses;
};

/* What is armed in one object. */
struct probe_set {
	const struct tl_place *places;
	u32 place_count, kprobe_count, retprobe_count;
	struct code_probe *probes; /* one for each place */
	struct kprobe **kprobes;
	struct kretprobe **retprobes;
	struct tl_ftrace *tracers[2]; /* without registers, and with them */
};

static struct {
	struct tl_places places;
	struct probe_set *sets; /* by object */
	u32 returning_places;
} code;

static int kprobe_hit(struct kprobe *kprobe, struct pt_regs *regs)
{
	TL_CHARGE(tl_mechanism_of_kprobe(kprobe),
		  tl_hit(container_of(kprobe, struct code_probe, retprobe.kp)->entries, regs));
	return 0;
}

static int kprobe_hit_alone(struct kprobe *kprobe, struct pt_regs *regs)
{
	tl_hit_alone(container_of(kprobe, struct code_probe, retprobe.kp)->lone_entry, regs,
		     tl_interrupt_flags());
	return 0;
}

/* NULL once the probe has been unregistered. */
static __always_inline const struct code_probe *probe_of_instance(
	struct kretprobe_instance *instance)
{
	struct kretprobe *retprobe = get_kretprobe(instance);

	return retprobe ? container_of(retprobe, struct code_probe, retprobe) : NULL;
}

static int retprobe_entered(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	const struct code_probe *probe = probe_of_instance(instance);

	/* A call that began before the session did is not reported when it returns. */
	if (unlikely(!probe || !tl_session_is_running()))
		return 1;
	if (probe->entries[0])
		tl_hit(probe->entries, regs);
	return 0;
}

static int retprobe_returned(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	const struct code_probe *probe = probe_of_instance(instance);

	if (likely(probe))
		tl_hit(probe->returns, regs);
	return 0;
}

/* The same two for a lone site. */
static int retprobe_entered_alone(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	const struct code_probe *probe = probe_of_instance(instance);

	if (unlikely(!probe))
		return 1;
	return !tl_hit_alone(probe->lone_entry, regs, tl_interrupt_flags()) &&
	       !tl_session_is_running();
}

static int retprobe_returned_alone(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	const struct code_probe *probe = probe_of_instance(instance);

	if (likely(probe))
		tl_hit_alone(probe->lone_return, regs, tl_interrupt_flags());
	return 0;
}

/* And where a return is guarded or saves values, so that the others need not test. */
static int retprobe_entered_fully(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	const struct code_probe *probe = probe_of_instance(instance);

	if (!probe || retprobe_entered(instance, regs) ||
	    (probe->has_guarded_return && !tl_guard_admits_call(probe->returns, regs)))
		return 1;
	if (probe->retprobe.data_size)
		tl_hit_entry(probe->returns, regs, NULL, instance->data);
	return 0;
}

static int retprobe_returned_with_data(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	const struct code_probe *probe = probe_of_instance(instance);

	if (likely(probe))
		tl_hit_return(probe->returns, regs, NULL, instance->data);
	return 0;
}

/* And where there are clocks, so that those need not stop them. */
static int retprobe_entered_charged(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	const struct code_probe *probe = probe_of_instance(instance);
	int is_unwanted;

	if (!probe || !tl_clocks_stop(tl_mechanism_of_kprobe(&probe->retprobe.kp)))
		return 1;
	is_unwanted = retprobe_entered_fully(instance, regs);
	tl_clocks_resume();
	return is_unwanted;
}

static int retprobe_returned_charged(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	tl_clocks_stop(TL_BY_RETPROBE_RETURN);
	retprobe_returned_with_data(instance, regs);
	tl_clocks_resume();
	return 0;
}

static struct code_probe *prepare_probe(struct probe_set *set, const struct tl_place *place)
{
	struct code_probe *probe = &set->probes[place - set->places];

	memset(probe, 0, sizeof(*probe));
	probe->retprobe.kp.addr = (kprobe_opcode_t *)tl_site_address(place->site);
	probe->retprobe.kp.flags = KPROBE_FLAG_DISABLED; /* until enable_probes() */
	probe->entries = place->entries;
	probe->returns = place->returns;
	probe->lone_entry = tl_lone_site(place->entries);
	probe->lone_return = tl_lone_site(place->returns);
	probe->has_guarded_return = tl_any_site_has(place->returns, TL_SITE_GUARDED);
	return probe;
}

static bool refuse_if_unsafe(const struct tl_site *const *sites)
{
	if (sites[0]->object == TL_OBJECT_KERNEL ||
	    !tl_optimiser_would_overrun(tl_site_address(sites[0])))
		return false;
	while (*sites)
		tl_refuse_site_because(
			*sites++, -EFAULT,
			"a kprobe in this module's last function would crash this kernel",
			"probe a function that it calls");
	return true;
}

/* Singly, because register_kprobes() undoes everything at the first refusal. */
static void arm_kprobe(struct probe_set *set, const struct tl_place *place)
{
	struct kprobe *kprobe = &prepare_probe(set, place)->retprobe.kp;
	int err;

	if (refuse_if_unsafe(place->entries))
		return;
	kprobe->pre_handler = tl_lone_site(place->entries) ? kprobe_hit_alone : kprobe_hit;
	tl_calibration_want_kprobes();
	err = register_kprobe(kprobe);
	if (err)
		tl_refuse_sites(place->entries, err);
	else
		set->kprobes[set->kprobe_count++] = kprobe;
}

static int instances_for(const struct tl_place *place)
{
	size_t bytes = RETURN_INSTANCE_BYTES + tl_saved_size(place->returns);
	size_t share = RETURN_BUDGET_BYTES / bytes / code.returning_places;
	u32 asked = 0;

	for (const struct tl_site *const *site = place->returns; *site; site++)
		asked = max_t(u32, asked, tl_trait(*site, TL_CODE_PENDING_RETURNS));
	if (asked || tl_program.pending_returns)
		return asked ?: tl_program.pending_returns;
	return max_t(u32, 2 * num_possible_cpus(), min_t(size_t, MOST_RETURN_INSTANCES, share));
}

static void choose_callbacks(struct code_probe *probe)
{
	struct kretprobe *retprobe = &probe->retprobe;

	retprobe->entry_handler = probe->lone_entry ? retprobe_entered_alone : retprobe_entered;
	retprobe->handler = probe->lone_return ? retprobe_returned_alone : retprobe_returned;
	if (retprobe->data_size || probe->has_guarded_return)
		retprobe->entry_handler = retprobe_entered_fully;
	if (retprobe->data_size)
		retprobe->handler = retprobe_returned_with_data;
	if (tl_has_clocks()) {
		retprobe->entry_handler = retprobe_entered_charged;
		retprobe->handler = retprobe_returned_charged;
	}
}

static bool arm_retprobe(struct probe_set *set, const struct tl_place *place)
{
	struct code_probe *probe = prepare_probe(set, place);
	struct kretprobe *retprobe = &probe->retprobe;
	size_t bytes;
	int err;

	if (refuse_if_unsafe(place->returns))
		return false;
	retprobe->maxactive = instances_for(place);
	retprobe->data_size = tl_saved_size(place->returns);
	choose_callbacks(probe);
	if (tl_has_clocks() && !tl_arch_ftrace_site((unsigned long)retprobe->kp.addr))
		tl_calibration_want_kprobes();
	bytes = (size_t)retprobe->maxactive * (RETURN_INSTANCE_BYTES + retprobe->data_size);
	/* The kernel rounds their size up to a power of two. */
	err = tl_can_spare(2 * bytes) ? register_kretprobe(retprobe) : -ENOMEM;
	if (err)
		tl_refuse_sites(place->returns, err);
	else
		set->retprobes[set->retprobe_count++] = retprobe;
	return !err;
}

static unsigned long ftrace_site(const struct tl_place *place)
{
	return tl_any_site_has(place->entries, TL_SITE_ENTRY) ?
		       tl_arch_ftrace_site(tl_site_address(place->site)) :
		       0;
}

/* Saving the registers costs, so the places that need them have a tracer of their own. */
static int arm_places(struct probe_set *set, bool with_registers, struct tl_ftrace_entry *entries,
		      const struct tl_place **entry_places)
{
	u32 count = 0;
	int err;

	for (const struct tl_place *place = set->places; place < set->places + set->place_count;
	     place++) {
		if (fatal_signal_pending(current))
			return -EINTR;
		cond_resched();
		if (tl_any_site_has(place->entries, TL_SITE_USES_REGISTERS) != with_registers ||
		    (place->returns[0] && arm_retprobe(set, place)) || !place->entries[0])
			continue;
		entries[count] = (struct tl_ftrace_entry){ ftrace_site(place), place->entries };
		if (entries[count].ip)
			entry_places[count++] = place;
		else
			arm_kprobe(set, place);
	}
	if (count)
		tl_calibration_want(with_registers ? TL_BY_FTRACE_WITH_REGISTERS : TL_BY_FTRACE);
	err = tl_ftrace_prepare(entries, count, with_registers, &set->tracers[with_registers]);
	for (u32 i = 0; !err && i < count; i++) {
		if (!entries[i].ip)
			arm_kprobe(set, entry_places[i]);
	}
	return err;
}

static int enable_probe(struct kprobe *kprobe)
{
	const struct code_probe *probe = container_of(kprobe, struct code_probe, retprobe.kp);
	int err;

	if (fatal_signal_pending(current))
		return -EINTR;
	cond_resched();
	err = enable_kprobe(kprobe);
	if (err) {
		tl_refuse_sites(probe->entries, err);
		if (probe->retprobe.handler)
			tl_refuse_sites(probe->returns, err);
	}
	return 0;
}

/* Of a set's kprobes and kretprobes, either those that the kernel runs from ftrace or the rest. */
static int enable_kprobes(const struct probe_set *set, bool on_ftrace)
{
	int err = 0;

	for (u32 i = 0; !err && i < set->retprobe_count + set->kprobe_count; i++) {
		struct kprobe *kprobe = i < set->retprobe_count ?
						&set->retprobes[i]->kp :
						set->kprobes[i - set->retprobe_count];

		if (kprobe_ftrace(kprobe) == on_ftrace)
			err = enable_probe(kprobe);
	}
	return err;
}

/*
 * Nothing is armed until all is registered, since registering runs much code that may be probed.
 * Breakpoints come last: each starts the kernel's optimiser, which stops all other patching of code
 * for a grace period of 100 ms or more.
 */
static int enable_probes(const struct probe_set *set)
{
	return enable_kprobes(set, true)	      ?:
		       tl_ftrace_arm(set->tracers[0]) ?:
		       tl_ftrace_arm(set->tracers[1]) ?:
							enable_kprobes(set, false);
}

static int kernel_code_attach(u32 object)
{
	struct probe_set *set = &code.sets[object];
	const struct tl_place **entry_places;
	struct tl_ftrace_entry *entries;
	int err = -ENOMEM;

	set->probes = kvcalloc(set->place_count, sizeof(*set->probes), GFP_KERNEL);
	set->kprobes = kvcalloc(set->place_count, sizeof(*set->kprobes), GFP_KERNEL);
	set->retprobes = kvcalloc(set->place_count, sizeof(*set->retprobes), GFP_KERNEL);
	entries = kvcalloc(set->place_count, sizeof(*entries), GFP_KERNEL);
	entry_places = kvcalloc(set->place_count, sizeof(*entry_places), GFP_KERNEL);
	if (set->probes && set->kprobes && set->retprobes && entries && entry_places)
		err = arm_places(set, false, entries, entry_places) ?:
			      arm_places(set, true, entries, entry_places);
	kvfree(entry_places);
	kvfree(entries);
	return err ?: enable_probes(set);
}

static void await_removals(const struct probe_set *set)
{
	unsigned long deadline = jiffies + REMOVAL_PATIENCE;

	for (u32 i = 0; i < set->kprobe_count; i++)
		tl_optimiser_await_removal(set->kprobes[i], deadline);
	for (u32 i = 0; i < set->retprobe_count; i++)
		tl_optimiser_await_removal(&set->retprobes[i]->kp, deadline);
}

/* The kernel's counts only rise, and it adds to them without a lock, so they are never cleared. */
static void collect_misses(const struct probe_set *set, bool are_losses)
{
	for (u32 i = 0; set->probes && i < set->place_count; i++) {
		struct code_probe *probe = &set->probes[i];
		unsigned long nested = READ_ONCE(probe->retprobe.kp.nmissed);
		u32 returns = READ_ONCE(probe->retprobe.nmissed);

		if (are_losses && nested != probe->nested_misses)
			tl_session_count_loss(TL_LOST_NESTED_TRAP, nested - probe->nested_misses);
		if (are_losses && returns != probe->return_misses)
			tl_session_count_loss(TL_LOST_RETURN, returns - probe->return_misses);
		probe->nested_misses = nested;
		probe->return_misses = returns;
	}
}

static void kernel_code_detach(u32 object)
{
	struct probe_set *set = &code.sets[object];

	/* Read first: misses while disarming are of calls that the session no longer wanted. */
	collect_misses(set, true);
	/*
	 * In this order, the second tracer and the kernel's optimiser share a grace period. But
	 * ftrace never yields while it patches, and many breakpoints could make that a soft lockup.
	 */
	if (set->kprobe_count <= MOST_KPROBES_OUTLASTING_FTRACE) {
		tl_ftrace_disarm(set->tracers[0]);
		set->tracers[0] = NULL;
	}
	TL_EXPEDITE(unregister_kprobes(set->kprobes, set->kprobe_count));
	TL_EXPEDITE(unregister_kretprobes(set->retprobes, set->retprobe_count));
	tl_ftrace_disarm(set->tracers[0]);
	tl_ftrace_disarm(set->tracers[1]);
	if (object >= TL_FIRST_MODULE_OBJECT)
		await_removals(set);
	kvfree(set->retprobes);
	kvfree(set->kprobes);
	kvfree(set->probes);
	*set = (struct probe_set){ set->places, set->place_count };
}

/* A module may not come until calibration is over. */
static void foresee_mechanism(const struct tl_place *place)
{
	if (place->returns[0])
		tl_calibration_want(TL_BY_RETPROBE_ENTRY);
	else if (!tl_any_site_has(place->entries, TL_SITE_ENTRY))
		tl_calibration_want_kprobes();
	else if (tl_any_site_has(place->entries, TL_SITE_USES_REGISTERS))
		tl_calibration_want(TL_BY_FTRACE_WITH_REGISTERS);
	else
		tl_calibration_want(TL_BY_FTRACE);
}

/* The places are in order of object. */
static int kernel_code_arm(const struct tl_site_group *group)
{
	int err = tl_places_init(&code.places, group);

	if (err)
		return err;
	code.sets = kvcalloc(tl_program.object_count, sizeof(*code.sets), GFP_KERNEL);
	if (!code.sets)
		return -ENOMEM;
	for (u32 i = 0; i < code.places.count; i++) {
		const struct tl_place *place = &code.places.places[i];
		struct probe_set *set = &code.sets[place->site->object];

		if (!set->place_count++)
			set->places = place;
		foresee_mechanism(place);
		code.returning_places += place->returns[0] != NULL;
	}
	return 0;
}

static void collect_all_misses(bool are_losses)
{
	tl_objects_lock();
	for (u32 object = 0; object < tl_program.object_count; object++)
		collect_misses(&code.sets[object], are_losses);
	tl_objects_unlock();
}

/* Misses while arming were of calls that the session did not want yet. */
static void kernel_code_enter_phase(const struct tl_site_group *group, enum tl_phase phase)
{
	if (phase == TL_PHASE_BEGIN)
		collect_all_misses(false);
}

static void kernel_code_collect_losses(void)
{
	collect_all_misses(true);
}

static void refresh_kprobe(struct kprobe *kprobe)
{
	const struct code_probe *probe = container_of(kprobe, struct code_probe, retprobe.kp);

	if (!tl_gates_admit(probe->entries) && !tl_gates_admit(probe->returns))
		disable_kprobe(kprobe);
	else if (enable_kprobe(kprobe))
		tl_session_count_loss(TL_LOST_REARMING, 1);
}

static void kernel_code_refresh(void)
{
	tl_objects_lock();
	for (struct probe_set *set = code.sets; set < code.sets + tl_program.object_count; set++) {
		for (u32 i = 0; i < set->kprobe_count; i++)
			refresh_kprobe(set->kprobes[i]);
		for (u32 i = 0; i < set->retprobe_count; i++)
			refresh_kprobe(&set->retprobes[i]->kp);
		tl_ftrace_refresh(set->tracers[0]);
		tl_ftrace_refresh(set->tracers[1]);
	}
	tl_objects_unlock();
}

static void kernel_code_disarm(void)
{
	kvfree(code.sets);
	tl_places_deinit(&code.places);
	memset(&code, 0, sizeof(code));
}

TL_DEFINE_PROVIDER(kernel_code) = {
	.arm = kernel_code_arm,
	.attach = kernel_code_attach,
	.detach = kernel_code_detach,
	.disarm = kernel_code_disarm,
	.enter_phase = kernel_code_enter_phase,
	.refresh = kernel_code_refresh,
	.collect_losses = kernel_code_collect_losses,
};
