// SPDX-License-Identifier: GPL-2.0-or-later
/* A set-associative table by task. A thread has one bucket, whose owners fill a cache line. */
#include <linux/hash.h>
#include <linux/sched.h>
#include <linux/sizes.h>
#include <linux/vmalloc.h>

#include "runtime/kernel/attach/pending.h"
#include "runtime/kernel/base/memory_limit.h"
#include "runtime/kernel/base/state.h"

#define BUCKET_SLOTS 8
#define PENDING_BUDGET_BYTES SZ_8M
#define MOST_DEFAULT_SLOTS 65536
/* Buckets fill unevenly, so -DKRETACTIVE gets this many times what it asks for. */
#define SLOTS_PER_THREAD 8

struct tl_pending {
	size_t stride; /* of the blocks, each of which starts with its slot's number */
	u32 mask; /* gives the first slot of a bucket */
	char *blocks;
	struct task_struct *owners[] ____cacheline_aligned;
};

struct tl_pending *tl_pending_create(size_t block_size)
{
	size_t stride = sizeof(u64) + round_up(block_size, sizeof(u64));
	size_t slots = roundup_pow_of_two(
		max_t(size_t, SLOTS_PER_THREAD * (size_t)tl_program.pending_returns,
		      min_t(size_t, PENDING_BUDGET_BYTES / stride, MOST_DEFAULT_SLOTS)));
	struct tl_pending *pending = NULL;
	size_t bytes = struct_size(pending, owners, slots) + slots * stride;

	if (tl_can_spare(bytes))
		pending = vzalloc(bytes);
	if (!pending)
		return NULL;
	pending->stride = stride;
	pending->mask = (slots - 1) & ~(BUCKET_SLOTS - 1);
	pending->blocks = (char *)(pending->owners + slots);
	return pending;
}

void tl_pending_destroy(struct tl_pending *pending)
{
	vfree(pending);
}

static __always_inline u32 first_slot(const struct tl_pending *pending)
{
	return hash_ptr(current, 32) & pending->mask;
}

static __always_inline u64 *block_header(const struct tl_pending *pending, u32 slot)
{
	return (u64 *)(pending->blocks + slot * pending->stride);
}

__always_inline void *tl_pending_find(struct tl_pending *pending)
{
	u32 first = first_slot(pending);

	for (u32 slot = first; slot < first + BUCKET_SLOTS; slot++) {
		if (READ_ONCE(pending->owners[slot]) == current)
			return block_header(pending, slot) + 1;
	}
	return NULL;
}

/* A block that is there already is from a call that never returned, of a thread that has gone. */
void *tl_pending_add(struct tl_pending *pending)
{
	void *stale = tl_pending_find(pending);
	u32 first = first_slot(pending);

	for (u32 slot = first; !stale && slot < first + BUCKET_SLOTS; slot++) {
		if (!READ_ONCE(pending->owners[slot]) &&
		    !cmpxchg(&pending->owners[slot], NULL, current)) {
			*block_header(pending, slot) = slot;
			return block_header(pending, slot) + 1;
		}
	}
	if (!stale)
		tl_session_count_loss(TL_LOST_SYSCALL_RETURN, 1);
	return stale;
}

void tl_pending_remove(struct tl_pending *pending, void *block)
{
	/* Pairs with tl_pending_add(): the next owner writes the block only after our last read. */
	smp_store_release(&pending->owners[((u64 *)block)[-1]], NULL);
}
