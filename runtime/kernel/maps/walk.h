/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Operations on many rows of an array's master copy. All spend actions, and may set a fault. */
#ifndef TAPLINE_KERNEL_MAPS_WALK_H
#define TAPLINE_KERNEL_MAPS_WALK_H

#include "runtime/kernel/maps/map.h"

/* Selects the rows whose keys equal the given ones, in the columns that have a bit in fixed. */
struct tl_slice {
	u32 fixed;
	struct tl_value keys[TL_MAX_KEYS];
};

#define TL_SORT_BY_VALUE TL_MAX_KEYS
#define TL_UNSORTED (TL_MAX_KEYS + 1)

struct tl_order {
	u8 column; /* a key, TL_SORT_BY_VALUE or TL_UNSORTED */
	u8 extractor; /* enum tl_extractor, for the value of a statistic */
	bool descending;
};

/*
 * Lists at most @limit rows in c->walk_entries, from c->walk_top on, and returns their number.
 * Rows that tie stay oldest first. A NULL @slice selects every row.
 */
size_t tl_list_rows(struct tl_context *c, const struct tl_global *array,
		    const struct tl_slice *slice, struct tl_order order, s64 limit);

bool tl_has_rows(struct tl_context *c, const struct tl_global *array, const struct tl_slice *slice);
void tl_remove_rows(struct tl_context *c, const struct tl_global *array,
		    const struct tl_slice *slice);

#endif
