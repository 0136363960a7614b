// SPDX-License-Identifier: GPL-2.0-or-later
/* begin, end and error. A site's object is its enum tl_phase. */
#include "../session.h"
#include "../thread.h"

static void lifecycle_enter_phase(const struct tl_site_group *group, enum tl_phase phase)
{
	for (u32 i = 0; i < group->count; i++) {
		if (group->sites[i].object == phase && tl_session_allows(phase))
			tl_thread_run(&group->sites[i]);
	}
}

const struct tl_provider tl_provider_lifecycle = {
	.enter_phase = lifecycle_enter_phase,
};
