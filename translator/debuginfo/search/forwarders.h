/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the thunks and the forms of a constructor or destructor that only lead to another. */
#ifndef TAPLINE_DEBUGINFO_SEARCH_FORWARDERS_H
#define TAPLINE_DEBUGINFO_SEARCH_FORWARDERS_H

#include "translator/debuginfo/search/search.h"

/* Returns @places without the forwarders that lead to another of them. */
place_list without_forwarders(struct compilation *cx, struct image *image, place_list places);

#endif
