/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Binary search in a sorted array, for the kernel and for userspace. */
#ifndef TAPLINE_SHARED_SEARCH_H
#define TAPLINE_SHARED_SEARCH_H

#include "runtime/abi/types.h"

/*
 * Gives how many of the @count elements of @array have a @member that is at most @key. The array
 * must be sorted by that member. Unlike bsearch(), this finds the range that holds a key, and makes
 * no indirect call.
 */
#define TL_UPPER_BOUND(array, count, member, key)                   \
	({                                                          \
		size_t low_ = 0, high_ = (count);                   \
                                                                    \
		while (low_ < high_) {                              \
			size_t middle_ = low_ + (high_ - low_) / 2; \
                                                                    \
			if ((array)[middle_].member <= (key))       \
				low_ = middle_ + 1;                 \
			else                                        \
				high_ = middle_;                    \
		}                                                   \
		low_;                                               \
	})

#endif
