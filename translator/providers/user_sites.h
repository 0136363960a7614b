/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Making a site of a place in a program's code, for runtime/kernel/providers/user_code.c. */
#ifndef TAPLINE_PROVIDERS_USER_SITES_H
#define TAPLINE_PROVIDERS_USER_SITES_H

#include "common/code/exits.h"
#include "translator/providers/paths.h"
#include "translator/providers/programs.h"

/* What a site has besides its place. Anything may be left out. */
struct user_traits {
	uint64_t semaphore; /* its offset in the file, if the kernel can count it */
	const int64_t *own_semaphore; /* or else enum tl_semaphore_field */
	const char *name, *provider;
	bool counts_calls;
	struct exit_list exits;
	trait_list guard; /* enum tl_filter_field */
	struct site_path path;
};

/* False unless the file has code at @address. Frees the exits. */
bool add_user_site(struct resolution *resolution, const struct subject *subject, struct site site,
		   uint64_t address, struct user_traits traits);

/* $$name and $$provider. */
extern const struct accessors name_accessors, provider_accessors;

#endif
