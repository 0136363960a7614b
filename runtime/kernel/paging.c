// SPDX-License-Identifier: GPL-2.0-or-later
/* See paging.h. */
#include <linux/delay.h>
#include <linux/pagemap.h>
#include <linux/slab.h>
#include <linux/userfaultfd_k.h>

#include "match.h"
#include "paging.h"
#include "runner.h"
#include "stock.h"
#include "thread.h"
#include "walk.h"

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
	parked = tl_stock_take(struct_size(parked, memory, copy_scratch(c, NULL, false)));
	if (!parked)
		return NULL;
	parked->context = *c;
	parked->context.turnstile = TL_TURNSTILE_BUSY;
	copy_scratch(c, parked->memory, false);
	atomic_inc(&tl_paging_handlers);
	tl_meter_suspend(c);
	local_irq_enable();
	return parked;
}

/* The reader may have passed the old stamp, and a fold may have taken the old shard. */
static void resume_context(struct tl_context *c, struct parked_context *parked)
{
	local_irq_disable();
	tl_meter_resume(c);
	atomic_dec(&tl_paging_handlers);
	*c = parked->context;
	copy_scratch(c, parked->memory, true);
	tl_stock_give(parked);
	c->stamp = 0;
	c->time_read_at = 0;
	tl_choose_shard(c);
}

/* virtiofs shares FUSE's magic number, and is served from outside the machine. */
static bool is_served_by_process(struct vm_area_struct *area)
{
	return userfaultfd_armed(area) ||
	       (area->vm_file &&
		str_has_prefix(file_inode(area->vm_file)->i_sb->s_type->name, "fuse"));
}

/*
 * The thread that is asked for a page may be this one, or one that waits for it, and the program
 * would hang. Nor is a device's memory to be mapped, or a stack to grow, for a script's sake.
 */
static bool is_safe_to_page_in(unsigned long start, unsigned long end)
{
	if (mmap_read_lock_killable(current->mm))
		return false;
	while (start < end) {
		struct vm_area_struct *area = vma_lookup(current->mm, start);

		if (!area || area->vm_flags & (VM_IO | VM_PFNMAP) || is_served_by_process(area))
			break;
		start = area->vm_end;
	}
	mmap_read_unlock(current->mm);
	return start >= end;
}

bool tl_page_in(struct tl_context *c, u64 address, size_t size, bool for_writing)
{
	char __user *start = (char __user *)address;
	struct parked_context *parked;
	size_t missing = size;

	if (address < PAGE_SIZE || !access_ok(start, size))
		return false;
	parked = park_context(c);
	if (!parked)
		return false;
	if (is_safe_to_page_in(address, address + size))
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
