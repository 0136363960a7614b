/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sites that count only on some paths. See runtime/kernel/filters/paths.h. */
#ifndef TAPLINE_PROVIDERS_PATHS_H
#define TAPLINE_PROVIDERS_PATHS_H

#include "translator/providers/code.h"

/*
 * Sites at one address run in the order of their positions in the code. After the hits at one
 * position come the tokens of the calls that start there, and then the ends of calls.
 */
#define ORDERS_PER_POSITION 256

static inline int64_t order_at(size_t position)
{
	return (int64_t)position * ORDERS_PER_POSITION;
}

/* Adds what it takes for @code to be hit only on the edge that its place gives, if it gives one. */
void add_arrival_sites(struct resolution *resolution, struct image *image, struct code_site code,
		       code_site_list *sites);
/* Adds the sites of the return of the inlined call that starts at @code. There may be none. */
void add_inlined_return_sites(struct resolution *resolution, struct image *image,
			      struct code_site code, code_site_list *sites);

#endif
