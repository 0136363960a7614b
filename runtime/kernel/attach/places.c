// SPDX-License-Identifier: GPL-2.0-or-later
/* Sorts a provider's sites by place, and makes the lists for each place. */
#include <linux/slab.h>
#include <linux/sort.h>

#include "runtime/kernel/attach/places.h"

static int compare_places(const struct tl_places *places, const struct tl_site *a,
			  const struct tl_site *b)
{
	unsigned long first = places->identify ? places->identify(a->object) : a->object;
	unsigned long second = places->identify ? places->identify(b->object) : b->object;

	if (first != second)
		return first < second ? -1 : 1;
	return a->address < b->address ? -1 : a->address > b->address;
}

static int compare_sites(const void *left, const void *right, const void *places)
{
	const struct tl_site *a = *(const struct tl_site *const *)left;
	const struct tl_site *b = *(const struct tl_site *const *)right;

	return compare_places(places, a, b) ?: (a < b ? -1 : 1);
}

/* Appends a list of those @sites whose TL_SITE_RETURN is @flag, and returns the new end. */
static const struct tl_site **list_sites(const struct tl_site **to, const struct tl_site **sites,
					 u32 count, u16 flag)
{
	for (u32 i = 0; i < count; i++) {
		if ((sites[i]->flags & TL_SITE_RETURN) == flag)
			*to++ = sites[i];
	}
	*to++ = NULL;
	return to;
}

int tl_places_init(struct tl_places *places, const struct tl_site_group *group)
{
	const struct tl_site **sorted = kvcalloc(group->count, sizeof(*sorted), GFP_KERNEL);
	const struct tl_site **next;
	u32 count;

	places->places = kvcalloc(group->count, sizeof(*places->places), GFP_KERNEL);
	places->lists = kvcalloc(3 * group->count, sizeof(*places->lists), GFP_KERNEL);
	if (!sorted || !places->places || !places->lists) {
		kvfree(sorted);
		return -ENOMEM;
	}
	for (u32 i = 0; i < group->count; i++)
		sorted[i] = &group->sites[i];
	sort_r(sorted, group->count, sizeof(*sorted), compare_sites, NULL, places);
	next = places->lists;
	for (u32 i = 0; i < group->count; i += count) {
		struct tl_place *place = &places->places[places->count++];

		count = 1;
		while (i + count < group->count &&
		       !compare_places(places, sorted[i], sorted[i + count]))
			count++;
		place->site = sorted[i];
		place->entries = next;
		place->returns = list_sites(place->entries, sorted + i, count, 0);
		next = list_sites(place->returns, sorted + i, count, TL_SITE_RETURN);
	}
	kvfree(sorted);
	return 0;
}

void tl_places_deinit(struct tl_places *places)
{
	kvfree(places->places);
	kvfree(places->lists);
	*places = (struct tl_places){};
}

void tl_refuse_sites(const struct tl_site *const *sites, int err)
{
	while (*sites)
		tl_refuse_site(*sites++, err);
}

bool tl_refuse_sites_for(const struct tl_site *const *sites, const struct tl_obstacle *obstacle)
{
	while (obstacle && *sites)
		tl_refuse_site_because(*sites++, -EPERM, obstacle->reason, obstacle->remedy);
	return obstacle;
}
