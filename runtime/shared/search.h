/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Binary search in a sorted array, for the kernel and for userspace. */
#ifndef TAPLINE_SHARED_SEARCH_H
#define TAPLINE_SHARED_SEARCH_H

#include "runtime/abi/types.h"

/*
 * @is_before is a test of the item at @index, and holds for some first part of the
 * @count items. The result is how many those are, and so the index of the first of the rest.
 */
#define TL_PARTITION_POINT(index, count, is_before)                \
	({                                                         \
		size_t low_ = 0, high_ = (count);                  \
                                                                   \
		while (low_ < high_) {                             \
			size_t(index) = low_ + (high_ - low_) / 2; \
                                                                   \
			if (is_before)                             \
				low_ = (index) + 1;                \
			else                                       \
				high_ = (index);                   \
		}                                                  \
		low_;                                              \
	})

/*
 * Gives how many of the @count elements of @array have a @member that is at most @key. The array
 * must be sorted by that member. Unlike bsearch(), this finds the range that holds a key, and makes
 * no indirect call.
 */
#define TL_UPPER_BOUND(array, count, member, key) \
	TL_PARTITION_POINT(at_, count, (array)[at_].member <= (key))

#endif
