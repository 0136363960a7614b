/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The table of spaces, which spaces.c writes and lookup.c reads. */
#ifndef TAPLINE_KERNEL_USER_SPACE_TABLE_H
#define TAPLINE_KERNEL_USER_SPACE_TABLE_H

#include <linux/hashtable.h>

#include "runtime/kernel/user/spaces.h"

#define TL_SPACE_HASH_BITS 10

struct tl_space_table {
	DECLARE_HASHTABLE(live, TL_SPACE_HASH_BITS); /* by process */
	struct list_head all; /* newest first */
	struct tl_space __rcu *target;
	u64 removals; /* rises when a space has been taken out, before it is freed */
};

extern struct tl_space_table tl_spaces;

/* Returns NULL if @space is NULL or has no layout. */
static inline const struct tl_layout *tl_layout_of(const struct tl_space *space)
{
	/* Pairs with change_layout() and space_forked(). */
	return space ? smp_load_acquire(&space->layout) : NULL;
}

static inline struct tl_space *tl_live_space(pid_t process)
{
	struct tl_space *space;

	hash_for_each_possible_rcu_notrace(tl_spaces.live, space, live_link, process) {
		if (space->process == process)
			return space;
	}
	return NULL;
}

#endif
