// SPDX-License-Identifier: GPL-2.0-or-later
/* The part of the hit path that is not inline. */
#include "runtime/kernel/core/hit.h"

noinline void tl_run_others(struct tl_context *c, const struct tl_site *const *sites)
{
	for (; *sites && (tl_session_is_running() || tl_session_joins(c, *sites)); sites++) {
		c->site = *sites;
		c->site->handler(c);
	}
}
