// SPDX-License-Identifier: GPL-2.0-or-later
/* See paging.h. */
#include <linux/delay.h>
#include <linux/pagemap.h>
#include <linux/slab.h>

#include "../match.h"
#include "../runner.h"
#include "../thread.h"
#include "../walk.h"
#include "paging.h"

/* All of a context that the next handler on its CPU may overwrite. */
struct parked_context {
	struct tl_context context;
	char memory[];
};

atomic_t tl_paging_handlers __read_mostly;

/* Returns the size of the copy, which it only works out if @memory is NULL. */
static size_t copy_scratch(struct tl_context *c, char *memory, bool restores)
{
	const struct {
		void *start;
		size_t size;
	} parts[] = {
		{ c->frame, tl_program.frame_size },
		{ c->match, tl_match_bytes() },
		{ c->walk_entries, c->walk_entries ? c->walk_top * sizeof(*c->walk_entries) : 0 },
	};
	size_t size = 0;

	for (size_t i = 0; i < ARRAY_SIZE(parts); size += parts[i++].size) {
		if (memory && parts[i].size)
			memcpy(restores ? parts[i].start : memory + size,
			       restores ? memory + size : parts[i].start, parts[i].size);
	}
	return size;
}

/* NULL if the handler cannot sleep. */
static struct parked_context *park_context(struct tl_context *c)
{
	struct parked_context *parked;

	if (!(c->site->flags & TL_SITE_MAY_SLEEP) || tl_runner_of(c)->is_in_foreign_code ||
	    c->fault)
		return NULL;
	parked = kmalloc(struct_size(parked, memory, copy_scratch(c, NULL, false)),
			 GFP_ATOMIC | __GFP_NOWARN);
	if (!parked)
		return NULL;
	parked->context = *c;
	copy_scratch(c, parked->memory, false);
	atomic_inc(&tl_paging_handlers);
	barrier();
	WRITE_ONCE(c->busy, false);
	local_irq_enable();
	return parked;
}

/* The reader may have passed the old stamp, and a fold may have taken the old shard. */
static void resume_context(struct tl_context *c, struct parked_context *parked)
{
	local_irq_disable();
	WRITE_ONCE(c->busy, true);
	barrier();
	atomic_dec(&tl_paging_handlers);
	*c = parked->context;
	copy_scratch(c, parked->memory, true);
	kfree(parked);
	c->stamp = 0;
	tl_choose_shard(c);
}

bool tl_page_in(struct tl_context *c, u64 address, size_t size, bool for_writing)
{
	char __user *start = (char __user *)address;
	struct parked_context *parked;
	size_t missing;

	if (address < PAGE_SIZE || !access_ok(start, size))
		return false;
	parked = park_context(c);
	if (!parked)
		return false;
	missing = for_writing ? fault_in_safe_writeable(start, size) :
				fault_in_readable(start, size);
	resume_context(c, parked);
	if (!tl_session_is_running())
		c->fault = TL_FAULT_LEAVE;
	return !missing && !c->fault;
}

static void nap(void)
{
	usleep_range(TL_NAP_MICROSECONDS, 2 * TL_NAP_MICROSECONDS);
}

bool tl_paging_nap(struct tl_context *c)
{
	struct parked_context *parked;

	if (tl_is_thread(c)) {
		/* It may hold other locks, so it is now a sleeping holder too. */
		atomic_inc(&tl_paging_handlers);
		tl_thread_pause(nap);
		atomic_dec(&tl_paging_handlers);
		return true;
	}
	parked = park_context(c);
	if (!parked)
		return false;
	nap();
	resume_context(c, parked);
	return true;
}
