/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Making a site of a place in a program's code, for runtime/kernel/providers/user_code.c. */
#ifndef TAPLINE_PROVIDERS_USER_SITES_H
#define TAPLINE_PROVIDERS_USER_SITES_H

#include "common/code/exits.h"
#include "translator/providers/paths.h"
#include "translator/providers/programs.h"

/*
 * Completes @site and @data, and adds the site. Returns false if the file has no code at @address.
 * It frees @exits.
 */
bool add_user_site(struct resolution *resolution, const struct binary *binary, struct site site,
		   uint64_t address, struct tl_user_site data, struct exit_list exits);

/* $$name and $$provider. */
extern const struct accessors name_accessors, provider_accessors;

#endif
