// SPDX-License-Identifier: GPL-2.0-or-later
/* begin, end and error. A site's object is its enum tl_phase. */
#include "runtime/kernel/core/cpu_state.h"
#include "runtime/kernel/core/errors.h"
#include "runtime/kernel/core/thread.h"

/* A session that is curtailed has both phases, and "probe end, error" means one report. */
static bool has_run_as_end(const struct tl_site_group *group, const struct tl_site *site)
{
	if (site->object != TL_PHASE_ERROR || !tl_session_allows(TL_PHASE_END))
		return false;
	tl_for_each_site(other, group) {
		if (other->object == TL_PHASE_END && other->handler == site->handler)
			return true;
	}
	return false;
}

static void lifecycle_enter_phase(const struct tl_site_group *group, enum tl_phase phase)
{
	bool runs = false;

	tl_for_each_site(site, group) {
		if (site->flags & TL_SITE_JOINED)
			runs = runs && tl_session_joins(&tl_thread_state->context, site);
		else
			runs = site->object == phase && tl_session_allows(phase);
		if (runs && !has_run_as_end(group, site))
			tl_thread_run(site);
	}
}

TL_DEFINE_PROVIDER(lifecycle) = {
	.enter_phase = lifecycle_enter_phase,
};
