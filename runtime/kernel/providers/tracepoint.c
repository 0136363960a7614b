// SPDX-License-Identifier: GPL-2.0-or-later
/* Tracepoints. A site's detail is the tracepoint's name, and its object is unique to that name. */
#include <linux/slab.h>

#include "../gates.h"
#include "../runner.h"
#include "../text.h"
#include "../tracepoints.h"
#include "places.h"

struct event_probe {
	struct tracepoint *tracepoint;
	const struct tl_site **sites;
	bool is_armed;
};

static struct {
	struct tl_places places;
	struct event_probe *probes;
	u32 count;
} trace;

/* Serves every tracepoint: the calling convention lets it ignore their arguments. */
static void tracepoint_hit(void *sites)
{
	tl_hit(sites, NULL);
}

static int set_event_armed(struct event_probe *probe, bool is_wanted)
{
	int err = 0;

	if (is_wanted && !probe->is_armed)
		err = tracepoint_probe_register(probe->tracepoint, tracepoint_hit, probe->sites);
	else if (!is_wanted && probe->is_armed)
		tracepoint_probe_unregister(probe->tracepoint, tracepoint_hit, probe->sites);
	probe->is_armed = is_wanted && !err;
	return err;
}

static int tracepoint_arm(const struct tl_site_group *group)
{
	int err = tl_places_init(&trace.places, group);

	if (err)
		return err;
	trace.probes = kvcalloc(trace.places.count, sizeof(*trace.probes), GFP_KERNEL);
	if (!trace.probes)
		return -ENOMEM;
	for (u32 i = 0; i < trace.places.count; i++) {
		const struct tl_place *place = &trace.places.places[i];
		struct event_probe *probe = &trace.probes[trace.count];

		probe->tracepoint = tl_find_tracepoint(tl_literal(place->site->detail).text);
		probe->sites = place->entries;
		err = probe->tracepoint ? set_event_armed(probe, true) : -ENOENT;
		if (err)
			tl_refuse_sites(probe->sites, err);
		else
			trace.count++;
	}
	return 0;
}

static void tracepoint_refresh(void)
{
	for (u32 i = 0; i < trace.count; i++) {
		if (set_event_armed(&trace.probes[i], tl_gates_admit(trace.probes[i].sites)))
			tl_session_count_loss(TL_LOST_SITE, 1);
	}
}

static void tracepoint_disarm(void)
{
	for (u32 i = 0; i < trace.count; i++)
		set_event_armed(&trace.probes[i], false);
	tracepoint_synchronize_unregister();
	kvfree(trace.probes);
	tl_places_deinit(&trace.places);
	memset(&trace, 0, sizeof(trace));
}

TL_DEFINE_PROVIDER(tracepoint) = {
	.arm = tracepoint_arm,
	.disarm = tracepoint_disarm,
	.refresh = tracepoint_refresh,
};
