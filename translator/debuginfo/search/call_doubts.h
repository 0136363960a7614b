/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Why a function that is really called may have more calls in the source, or fewer. */
#ifndef TAPLINE_DEBUGINFO_SEARCH_CALL_DOUBTS_H
#define TAPLINE_DEBUGINFO_SEARCH_CALL_DOUBTS_H

#include "translator/debuginfo/index/index.h"
#include "translator/debuginfo/search/search.h"

/* It reads DWARF only if the copy's machine code leaves room for a doubt. */
enum doubt doubt_of_called_copy(struct compilation *cx, struct image *image, const char *name,
				const struct indexed_copy *copy);
/* A compiler or a linker may keep one body for several functions that have the same code. */
void doubt_merged_functions(struct compilation *cx, struct image *image, place_list places);

#endif
