// SPDX-License-Identifier: GPL-2.0-or-later
/* Keeps a reserve of blocks in power-of-two size classes, for kernels whose spinlocks sleep. */
#include <linux/llist.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "runtime/kernel/base/irq_work.h"
#include "runtime/kernel/base/mempool.h"
#include "runtime/kernel/base/supplier.h"
#include "runtime/kernel/compat/realtime.h"

#define SMALLEST_BLOCK_ORDER 6
#define LARGEST_BLOCK_ORDER 18
#define BYTES_PER_CLASS SZ_128K
#define FEWEST_IN_CLASS 2

struct size_class {
	struct llist_head blocks;
	atomic_t count;
};

static struct size_class size_classes[LARGEST_BLOCK_ORDER + 1];
static DEFINE_RAW_SPINLOCK(size_classes_lock); /* serialises the taking of blocks */
static LLIST_HEAD(given_blocks);
static struct tl_supplier refiller;

static void free_blocks(struct llist_head *blocks)
{
	struct llist_node *block, *next;

	llist_for_each_safe(block, next, llist_del_all(blocks)) kfree(block);
}

static int full_class(unsigned int order)
{
	return max(BYTES_PER_CLASS >> order, FEWEST_IN_CLASS);
}

static void refill_classes(bool is_rescue)
{
	free_blocks(&given_blocks);
	for (unsigned int order = SMALLEST_BLOCK_ORDER; order <= LARGEST_BLOCK_ORDER; order++) {
		struct size_class *size_class = &size_classes[order];
		struct llist_node *block;

		while (atomic_read(&size_class->count) < full_class(order) &&
		       (block = kmalloc(BIT(order), GFP_KERNEL | __GFP_NORETRY | __GFP_NOWARN))) {
			llist_add(block, &size_class->blocks);
			atomic_inc(&size_class->count);
		}
	}
}

static void wake_refiller(struct irq_work *work)
{
	bool is_low = false;

	for (unsigned int order = SMALLEST_BLOCK_ORDER; order <= LARGEST_BLOCK_ORDER; order++)
		is_low |= atomic_read(&size_classes[order].count) <= full_class(order) / 2;
	tl_supplier_call(&refiller, is_low);
}

static TL_DEFINE_HARD_IRQ_WORK(refiller_irq_work, wake_refiller);

void tl_mempool_init(void)
{
	if (TL_SPINLOCKS_SLEEP && !refiller.refill)
		tl_supplier_init(&refiller, refill_classes);
}

void tl_mempool_deinit(void)
{
	if (!TL_SPINLOCKS_SLEEP)
		return;
	tl_irq_work_sync(&refiller_irq_work);
	tl_supplier_deinit(&refiller);
	free_blocks(&given_blocks);
	for (size_t order = 0; order < ARRAY_SIZE(size_classes); order++)
		free_blocks(&size_classes[order].blocks);
}

static bool can_use_allocator(void)
{
	return !TL_SPINLOCKS_SLEEP || preemptible();
}

void *tl_mempool_alloc(size_t size)
{
	unsigned int order = max(order_base_2(size), SMALLEST_BLOCK_ORDER);
	struct llist_node *block = NULL;
	unsigned long flags;

	if (can_use_allocator())
		return kmalloc(size, GFP_ATOMIC | __GFP_NOWARN);
	raw_spin_lock_irqsave(&size_classes_lock, flags);
	for (; !block && order <= LARGEST_BLOCK_ORDER; order++) {
		block = llist_del_first(&size_classes[order].blocks);
		atomic_sub(!!block, &size_classes[order].count);
	}
	raw_spin_unlock_irqrestore(&size_classes_lock, flags);
	tl_irq_work_queue(&refiller_irq_work);
	return block;
}

void tl_mempool_free(void *block)
{
	if (can_use_allocator())
		kfree(block);
	else if (llist_add(block, &given_blocks))
		tl_irq_work_queue(&refiller_irq_work);
}
