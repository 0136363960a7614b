// SPDX-License-Identifier: GPL-2.0-or-later
/* Tracepoints. A site's detail is the tracepoint's name, and its object is unique to that name. */
#include <linux/slab.h>

#include "../runner.h"
#include "../text.h"
#include "../tracepoints.h"
#include "places.h"

static struct {
	struct tl_places places;
	struct tracepoint **armed; /* for each place; NULL if refused */
} trace;

/* Serves every tracepoint: the calling convention lets it ignore their arguments. */
static void tracepoint_hit(void *sites)
{
	tl_hit(sites);
}

static int tracepoint_arm(const struct tl_site_group *group)
{
	int err = tl_places_init(&trace.places, group);

	if (err)
		return err;
	trace.armed = kvcalloc(trace.places.count, sizeof(*trace.armed), GFP_KERNEL);
	if (!trace.armed)
		return -ENOMEM;
	for (u32 i = 0; i < trace.places.count; i++) {
		const struct tl_place *place = &trace.places.places[i];
		struct tracepoint *found = tl_find_tracepoint(tl_literal(place->site->detail).text);

		err = found ? tracepoint_probe_register(found, tracepoint_hit, place->entries) :
			      -ENOENT;
		if (err)
			tl_refuse_sites(place->entries, err);
		else
			trace.armed[i] = found;
	}
	return 0;
}

static void tracepoint_disarm(void)
{
	for (u32 i = 0; trace.armed && i < trace.places.count; i++) {
		if (trace.armed[i])
			tracepoint_probe_unregister(trace.armed[i], tracepoint_hit,
						    trace.places.places[i].entries);
	}
	tracepoint_synchronize_unregister();
	kvfree(trace.armed);
	trace.armed = NULL;
	tl_places_deinit(&trace.places);
}

const struct tl_provider tl_provider_tracepoint = {
	.arm = tracepoint_arm,
	.disarm = tracepoint_disarm,
};
