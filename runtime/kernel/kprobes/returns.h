/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The returns of kernel functions. A call holds an instance from a kretprobe's pool until it
 * returns, however long it sleeps. Since Linux 6.7 a pool takes a page or more for each possible
 * CPU, so where many functions are probed, one kretprobe lends its pool to the rest. Those have a
 * plain kprobe, which passes each hit to the lender's.
 */
#ifndef TAPLINE_KERNEL_KPROBES_RETURNS_H
#define TAPLINE_KERNEL_KPROBES_RETURNS_H

#include "runtime/kernel/attach/places.h"
#include "runtime/kernel/kprobes/code_probe.h"

/* This plans the pool for the places in one object. */
struct tl_return_pool {
	u32 all_places; /* that have returns, in any object */
	u32 sharers; /* 0 if each has a pool of its own */
	size_t saved_size; /* the most that a sharer needs */
	struct kprobe *lender; /* NULL until one has been registered */
};

struct tl_return_pool tl_return_pool_for(const struct tl_place *places, u32 count, u32 all_places);

/*
 * Registers @probe: as a kprobe if that sets its lender, and else as a kretprobe. All kprobes must
 * be unregistered before any kretprobe.
 */
int tl_returns_register(struct tl_return_pool *pool, struct tl_code_probe *probe);

#endif
