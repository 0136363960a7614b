// SPDX-License-Identifier: GPL-2.0-or-later
/* Turns an address in a program into a uprobe's site. */
#include "translator/providers/user_sites.h"

#include "runtime/abi/site_data.h"
#include "translator/syntax/primitive.h"

const struct accessors name_accessors = { .read = PRIMITIVE_NAMED(mark_name) };
const struct accessors provider_accessors = { .read = PRIMITIVE_NAMED(mark_provider) };

bool add_user_site(struct resolution *resolution, const struct binary *binary, struct site site,
		   uint64_t address, struct tl_user_site data, struct exit_list exits)
{
	struct compilation *cx = resolution->cx;
	AUTO_FREE struct tl_exit *items = exits.items;
	uint64_t offset;

	if (!image_file_offset(binary->image, address, true, &offset))
		return false;
	site.address = (int64_t)offset;
	site.object = program_number(cx, resolution->state, binary->image);
	site.flags |= TL_SITE_IN_PROGRAM;
	data.processes = process_filter_of(resolution, binary);
	data.exits.count = (uint32_t)exits.count;
	data.exits.offset = site_data(resolution, items, exits.count * sizeof(*items));
	site.data = site_data(resolution, &data, sizeof(data));
	/* For tail calls, and for the unwinders once a call has been abandoned. */
	if (site.flags & TL_SITE_RETURN)
		resolution->state->needs |= TL_NEED_EXITS;
	PUSH(cx, resolution->sites, site);
	return true;
}
