/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The entries and lines of a function, in all its copies. Hits are added up over those, so a doubt
 * about one place is a doubt about all the places of that function or line.
 */
#ifndef TAPLINE_DEBUGINFO_SEARCH_FUNCTION_PLACES_H
#define TAPLINE_DEBUGINFO_SEARCH_FUNCTION_PLACES_H

#include "translator/debuginfo/index/index.h"
#include "translator/debuginfo/map/arrivals.h"

/* Each gives a list for each of the function's copies, in the order of the index. */
arrival_list *entries_of_function(struct compilation *cx, struct image *image,
				  const struct indexed_function *function,
				  const struct indexed_copy *copies);
arrival_list *lines_of_function(struct compilation *cx, struct image *image,
				const struct indexed_function *function,
				const struct indexed_copy *copies);

#endif
