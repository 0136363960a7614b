/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sites that count only for some calls. See runtime/kernel/filters/call_filters.h. */
#ifndef TAPLINE_PROVIDERS_CALL_FILTERS_H
#define TAPLINE_PROVIDERS_CALL_FILTERS_H

#include "translator/providers/code.h"

struct guard_maker {
	struct resolution *resolution;
	struct image *image;
	struct dictionary split; /* the functions that have a .part */
};

/* For all the sites that a point has in @image. */
struct guard_maker guard_maker_for(struct resolution *resolution, struct image *image,
				   code_site_list found);
/* Its enum tl_filter_field, if it is to be at @address. May give it a fuller scope. */
trait_list make_guard(const struct guard_maker *maker, struct code_site *code, uint64_t address);

#endif
