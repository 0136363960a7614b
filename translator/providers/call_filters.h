/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sites that count only for some calls. See runtime/kernel/filters/call_filters.h. */
#ifndef TAPLINE_PROVIDERS_CALL_FILTERS_H
#define TAPLINE_PROVIDERS_CALL_FILTERS_H

#include "translator/providers/code.h"

struct filter_maker {
	struct resolution *resolution;
	struct image *image;
	struct dictionary split; /* the functions that have a .part */
};

/* For all the sites that a point has in @image. */
struct filter_maker filter_maker_for(struct resolution *resolution, struct image *image,
				     code_site_list found);
/* Returns the filter for a site that will be at @address. It may give the site a fuller scope. */
struct tl_call_filter make_call_filter(const struct filter_maker *maker, struct code_site *code,
				       uint64_t address);

#endif
