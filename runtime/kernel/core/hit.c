// SPDX-License-Identifier: GPL-2.0-or-later
/* The part of the hit path that is not inline. */
#include "runtime/kernel/core/hit.h"

noinline void tl_run_others(struct tl_context *c, const struct tl_site *const *sites)
{
	while (tl_hit_continues(c, *sites))
		tl_run_site(c, *sites++);
}
