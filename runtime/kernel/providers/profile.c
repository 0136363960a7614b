// SPDX-License-Identifier: GPL-2.0-or-later
/* timer.profile: a timer on each online CPU. A site's address is its period in ns. */
#include <asm/irq_regs.h>
#include <linux/cpuhotplug.h>
#include <linux/percpu.h>

#include "runtime/kernel/attach/places.h"
#include "runtime/kernel/compat/hrtimer.h"
#include "runtime/kernel/core/hit.h"
#include "runtime/kernel/core/hit_cost.h"
#include "runtime/kernel/core/primitives.h"

struct sampler {
	struct hrtimer hrtimer;
	const struct tl_site *const *sites;
};

static struct {
	struct tl_places places;
	struct sampler __percpu *samplers; /* one for each place */
	u64 period; /* that the script has set for all; or 0 */
	int hotplug_state; /* 0 until it is set up */
} profile;

/* Handlers that outlast their period must still leave the CPU some time. */
static void take_sample(struct hrtimer *hrtimer)
{
	const struct tl_site *const *sites = container_of(hrtimer, struct sampler, hrtimer)->sites;
	u64 ticks;

	tl_hit(sites, get_irq_regs());
	ticks = hrtimer_forward(hrtimer, ktime_add_ns(ktime_get(), TL_SHORTEST_REST_NS),
				READ_ONCE(profile.period) ?: sites[0]->address);
	if (unlikely(ticks > 1) && tl_session_is_running())
		tl_session_count_loss(TL_LOST_TICK, ticks - 1);
}

static enum hrtimer_restart sampler_expired(struct hrtimer *hrtimer)
{
	TL_CHARGE(TL_BY_INTERRUPT, take_sample(hrtimer));
	return HRTIMER_RESTART;
}

void tl_set_profile_rate(struct tl_context *c, s64 hz)
{
	if (hz >= 1 && hz <= NSEC_PER_SEC / TL_SHORTEST_PERIOD_NS)
		WRITE_ONCE(profile.period, NSEC_PER_SEC / hz);
	else
		tl_fail(c, TL_CAUSE_RANGE, "a profile's rate is from 1 to %ld Hz, not %lld",
			NSEC_PER_SEC / TL_SHORTEST_PERIOD_NS, hz);
}

/* This and stop_samplers() run on @cpu. */
static int start_samplers(unsigned int cpu)
{
	for (u32 i = 0; i < profile.places.count; i++) {
		struct sampler *sampler = per_cpu_ptr(profile.samplers, cpu) + i;

		sampler->sites = profile.places.places[i].entries;
		tl_hrtimer_setup(&sampler->hrtimer, sampler_expired, HRTIMER_MODE_REL_PINNED_HARD);
		hrtimer_start(&sampler->hrtimer, sampler->sites[0]->address,
			      HRTIMER_MODE_REL_PINNED_HARD);
	}
	return 0;
}

static int stop_samplers(unsigned int cpu)
{
	for (u32 i = 0; i < profile.places.count; i++)
		hrtimer_cancel(&per_cpu_ptr(profile.samplers, cpu)[i].hrtimer);
	return 0;
}

static int profile_arm(const struct tl_site_group *group)
{
	int result = tl_places_init(&profile.places, group);

	if (result)
		return result;
	profile.samplers = __alloc_percpu(profile.places.count * sizeof(struct sampler),
					  __alignof__(struct sampler));
	if (!profile.samplers)
		return -ENOMEM;
	result = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "tapline/profile:online", start_samplers,
				   stop_samplers);
	profile.hotplug_state = max(result, 0);
	return min(result, 0);
}

static void profile_disarm(void)
{
	if (profile.hotplug_state)
		cpuhp_remove_state(profile.hotplug_state);
	free_percpu(profile.samplers);
	tl_places_deinit(&profile.places);
	memset(&profile, 0, sizeof(profile));
}

TL_DEFINE_PROVIDER(profile) = {
	.arm = profile_arm,
	.disarm = profile_disarm,
	.hit_cycles = tl_interrupt_cycles,
};
