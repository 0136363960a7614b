/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where the lines of a function start in one copy of its code, and where an inlined copy does. */
#ifndef TAPLINE_DEBUGINFO_SEARCH_LINES_H
#define TAPLINE_DEBUGINFO_SEARCH_LINES_H

#include "translator/debuginfo/elf/image.h"
#include "translator/debuginfo/map/arrivals.h"

/*
 * Each takes the copy's die_reference(). Lines are in order, without those of the functions that
 * are inlined there. Lines may share an address, and one may have several.
 */
arrival_list find_lines(struct compilation *cx, struct image *image, uint64_t reference);
/* Those, and then the lines that it has from other files. */
arrival_list find_all_lines(struct compilation *cx, struct image *image, uint64_t reference);
/* @stated is DWARF's entry, which serves if the code cannot be followed. */
arrival_list find_entries(struct compilation *cx, struct image *image, uint64_t reference,
			  uint64_t stated);

struct departure {
	uint64_t address;
	size_t after; /* the position of the last arrival there that is part of the call; or 0 */
	unsigned int depth; /* of the copy, among those that are inlined in one another */
	uint64_t holder; /* if not 0, it is the return of the function at the address, with this DIE
			  */
};

typedef VECTOR(struct departure) departure_list;

/* departures.c. After @entry, the first of these that control meets is the end of that call. */
departure_list find_departures(struct compilation *cx, struct image *image, uint64_t reference,
			       const struct arrival *entry, enum doubt *doubt);

/* Whether an inlined copy does so little that others like it may have left no trace. */
bool may_vanish(struct compilation *cx, struct image *image, uint64_t reference);

#endif
