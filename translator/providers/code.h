/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What .function and .statement have in common, in the kernel and in programs. */
#ifndef TAPLINE_PROVIDERS_CODE_H
#define TAPLINE_PROVIDERS_CODE_H

#include "translator/debuginfo/search.h"
#include "translator/providers/provider.h"

/* The places that the point names in @image, each once. If there are none, the problem is set. */
place_list find_places(struct resolution *resolution, struct image *image);

/* Complete but for its address and object. */
struct site site_at(const struct resolution *resolution, struct image *image,
		    const struct code_place *place);

#endif
