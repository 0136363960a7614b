// SPDX-License-Identifier: GPL-2.0-or-later
/* See user_sites.h. */
#include "translator/providers/user_sites.h"

#include "runtime/abi/site_data.h"
#include "translator/syntax/primitive.h"

const struct accessors name_accessors = { &(const struct primitive){ "mark_name", "",
								     TYPE_STRING } };
const struct accessors provider_accessors = { &(const struct primitive){ "mark_provider", "",
									 TYPE_STRING } };

static void add_exits(struct resolution *resolution, struct site *site, struct exit_list exits)
{
	for (size_t i = 0; i < exits.count; i++) {
		int64_t words[sizeof(struct tl_exit) / sizeof(int64_t)];

		memcpy(words, &exits.items[i], sizeof(words));
		for (size_t j = 0; j < ARRAY_SIZE(words); j++)
			add_trait(resolution->cx, site, words[j]);
	}
	/* For tail calls, and for the unwinders once a call has been abandoned. */
	if (site->flags & TL_SITE_RETURN)
		resolution->state->needs |= TL_NEED_EXITS;
}

static void add_own_semaphore(struct compilation *cx, struct site *site, const int64_t *traits)
{
	if (!traits)
		return;
	site->traits.items[TL_USER_OWN_SEMAPHORE] = (struct trait){ (int64_t)site->traits.count };
	for (size_t i = 0; i < TL_SEMAPHORE_FIELDS; i++)
		add_trait(cx, site, traits[i]);
}

bool add_user_site(struct resolution *resolution, const struct subject *subject, struct site site,
		   uint64_t address, struct user_traits traits)
{
	struct compilation *cx = resolution->cx;
	AUTO_FREE struct tl_exit *exits = traits.exits.items;
	uint64_t offset;

	if (!image_file_offset(subject->image, address, true, &offset))
		return false;
	if (!traits.guard.count)
		PUSH(cx, traits.guard, ((struct trait){ TL_FILTER_NONE }));
	site.address = (int64_t)offset;
	site.object = program_number(cx, resolution->state, subject->image);
	site.flags |= TL_SITE_IN_PROGRAM;
	add_audience(resolution, subject, &site);
	add_trait(cx, &site, (int64_t)traits.semaphore);
	add_text_trait(cx, &site, traits.name ? traits.name : "");
	add_text_trait(cx, &site, traits.provider ? traits.provider : "");
	add_trait(cx, &site, traits.counts_calls);
	add_trait(cx, &site, (int64_t)traits.exits.count);
	add_trait(cx, &site, TL_USER_FILTER + (int64_t)traits.guard.count);
	add_trait(cx, &site, 0);
	add_trait(cx, &site, 0);
	FOR_EACH(trait, traits.guard)
		PUSH(cx, site.traits, trait);
	add_exits(resolution, &site, (struct exit_list){ exits, traits.exits.count });
	add_path_traits(cx, &site, TL_USER_PATH, &traits.path);
	add_own_semaphore(cx, &site, traits.own_semaphore);
	PUSH(cx, resolution->sites, site);
	return true;
}
