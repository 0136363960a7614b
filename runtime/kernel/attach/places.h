/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A place is an object and an address in it. This gathers the sites that share a place, so that one
 * probe runs their handlers in script order.
 */
#ifndef TAPLINE_KERNEL_ATTACH_PLACES_H
#define TAPLINE_KERNEL_ATTACH_PLACES_H

#include "runtime/kernel/attach/refusals.h"

struct tl_place {
	const struct tl_site *site; /* the first; it gives the place's object and address */
	const struct tl_site **entries; /* NULL-terminated, and possibly empty */
	const struct tl_site **returns; /* a list like that of the sites with TL_SITE_RETURN */
};

struct tl_places {
	/* Set this beforehand if two objects can be one thing. It gives both the same value. */
	unsigned long (*identify)(u32 object);
	struct tl_place *places;
	u32 count;
	const struct tl_site **lists;
};

/* Deinitialising is safe after a failed initialisation, and on zeroed memory. */
int tl_places_init(struct tl_places *places, const struct tl_site_group *group);
void tl_places_deinit(struct tl_places *places);

/* Passes each site of a NULL-terminated list to tl_refuse_site(). */
void tl_refuse_sites(const struct tl_site *const *sites, int err);
/*
 * Refuses each site for @obstacle, which must outlast the session. If that is NULL, it does nothing
 * and returns false.
 */
bool tl_refuse_sites_for(const struct tl_site *const *sites, const struct tl_obstacle *obstacle);

static inline bool tl_any_site_has(const struct tl_site *const *sites, enum tl_site_flag flag)
{
	while (*sites && !((*sites)->flags & flag))
		sites++;
	return *sites;
}

#endif
