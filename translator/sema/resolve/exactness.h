/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which of a function's places a handler gets, and what the user is told when hits may be wrong. */
#ifndef TAPLINE_SEMA_RESOLVE_EXACTNESS_H
#define TAPLINE_SEMA_RESOLVE_EXACTNESS_H

#include "translator/sema/resolve/handlers.h"

/* Whether a plain .return at @point is to pair with entries that include inlined copies. */
bool wants_inlined_returns(const struct elaboration *elaboration, const struct step *last,
			   const struct probe_point *point);

/*
 * A script that names a function should not fail for what the compiler has split off from it. So
 * this leaves out the sites that lack one of @variables which their kin have, and marks the rest.
 */
site_list sites_with_variables(struct compilation *cx, site_list sites, string_list variables);

/* If the script itself names one function or line, whose hits may not be the source's. */
void warn_of_doubts(const struct elaboration *elaboration, const struct step *last,
		    site_list sites);

#endif
