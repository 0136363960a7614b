// SPDX-License-Identifier: GPL-2.0-or-later
/* kernel.function and kernel.statement. */
#include "translator/debuginfo/vmlinux.h"
#include "translator/providers/code.h"
#include "translator/providers/kernel_address.h"

static void resolve_kernel_code(struct resolution *resolution)
{
	struct compilation *cx = resolution->cx;
	struct image *image = vmlinux_open(cx, &resolution->problem);
	uint64_t text_start, text_end;
	place_list places;

	if (!image)
		return;
	places = find_places(resolution, image);
	text_start = image_address_of(cx, image, "_stext");
	text_end = image_address_of(cx, image, "_etext");
	FOR_EACH(place, places) {
		struct site site;

		if (place.address < text_start || place.address >= text_end)
			continue;
		site = site_at(resolution, image, &place);
		site.address =
			kernel_address_of(cx, resolution->state, image, place.address).offset;
		PUSH(cx, resolution->sites, site);
	}
	if (places.count && !resolution->sites.count) {
		resolution->problem.message =
			arena_printf(cx, "%s runs only while the kernel boots, and is then freed",
				     places.items[0].function);
		resolution->problem.hint = "probe a function that is not marked __init";
	}
}

const struct provider kernel_code_provider = {
	.runtime_name = "tl_provider_kernel_code",
	.timing = RUNS_AT_HIT,
	.forms = (const char *const[]){ "kernel.function(S)", "kernel.function(S).call",
					"kernel.function(S).return", "kernel.function(S).inline",
					"kernel.statement(S)", NULL },
	.resolve = resolve_kernel_code,
};
