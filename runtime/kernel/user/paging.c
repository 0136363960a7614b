// SPDX-License-Identifier: GPL-2.0-or-later
/* See paging.h. */
#include <linux/pagemap.h>
#include <linux/slab.h>

#include "../match.h"
#include "../runner.h"
#include "../walk.h"
#include "paging.h"

/* A page that a thread of the same process serves, through userfaultfd, must not wait for ever. */
#define PAGING_PATIENCE HZ

/* All of a context that the next handler on its CPU may overwrite. */
struct parked_context {
	struct tl_context context;
	char memory[];
};

atomic_t tl_paging_handlers __read_mostly;
static DECLARE_WAIT_QUEUE_HEAD(paging_waiter);

void tl_paging_await(void)
{
	wait_event_killable_timeout(paging_waiter, !tl_is_anyone_paging(), PAGING_PATIENCE);
}

/* A handler has pointers into its CPU's context, so it must wake where it slept. */
void tl_paging_begin(void)
{
	if (unlikely(tl_is_anyone_paging()))
		tl_paging_await();
	migrate_disable();
}

void tl_paging_end(void)
{
	migrate_enable();
	if (unlikely(wq_has_sleeper(&paging_waiter)))
		wake_up_all(&paging_waiter);
}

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

static struct parked_context *park_context(struct tl_context *c)
{
	struct parked_context *parked =
		kmalloc(struct_size(parked, memory, copy_scratch(c, NULL, false)),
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
	if (!tl_session_is_running())
		c->fault = TL_FAULT_LEAVE;
}

bool tl_page_in(struct tl_context *c, u64 address, size_t size, bool for_writing)
{
	char __user *start = (char __user *)address;
	struct parked_context *parked;
	size_t missing;

	if (!(c->site->flags & TL_SITE_MAY_SLEEP) || tl_runner_of(c)->is_in_foreign_code ||
	    c->fault || address < PAGE_SIZE || !access_ok(start, size))
		return false;
	parked = park_context(c);
	if (!parked)
		return false;
	missing = for_writing ? fault_in_safe_writeable(start, size) :
				fault_in_readable(start, size);
	resume_context(c, parked);
	return !missing && !c->fault;
}
