/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What is inside the code of a function: its labels, its calls, and the copy at an address. */
#ifndef TAPLINE_DEBUGINFO_SEARCH_BLOCKS_H
#define TAPLINE_DEBUGINFO_SEARCH_BLOCKS_H

#include "translator/debuginfo/search/search.h"

/*
 * The place at @address, in the innermost inlined copy or else in the function that holds it all.
 * False if no function does. Without DWARF it has only a name.
 */
bool place_at_address(struct compilation *cx, struct image *image, uint64_t address,
		      bool is_innermost, struct code_place *place);
/* The labels that match @pattern, in the copy of a function whose entry is @entry. */
place_list find_labels(struct compilation *cx, struct image *image, const struct code_place *entry,
		       const char *pattern);
/*
 * The entries of the functions that match @pattern and that it calls, through @depth calls. Too
 * many are an error at @span.
 */
place_list find_callees(struct compilation *cx, struct image *image, const struct code_place *entry,
			const char *pattern, int64_t depth, struct span span);

#endif
