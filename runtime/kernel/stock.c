// SPDX-License-Identifier: GPL-2.0-or-later
/* See stock.h. */
#include <linux/llist.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "alarm.h"
#include "compat/realtime.h"
#include "stock.h"
#include "supplier.h"

#define SMALLEST_STOCK_ORDER 6
#define LARGEST_STOCK_ORDER 18
#define BYTES_PER_SHELF SZ_128K
#define FEWEST_ON_SHELF 2

struct shelf {
	struct llist_head blocks;
	atomic_t count;
};

static struct shelf shelves[LARGEST_STOCK_ORDER + 1];
static DEFINE_RAW_SPINLOCK(shelves_lock); /* over taking a block */
static LLIST_HEAD(given_blocks);
static struct tl_supplier restocker;

static void free_blocks(struct llist_head *blocks)
{
	struct llist_node *block, *next;

	llist_for_each_safe(block, next, llist_del_all(blocks)) kfree(block);
}

static int full_shelf(unsigned int order)
{
	return max(BYTES_PER_SHELF >> order, FEWEST_ON_SHELF);
}

static void restock(bool is_rescue)
{
	free_blocks(&given_blocks);
	for (unsigned int order = SMALLEST_STOCK_ORDER; order <= LARGEST_STOCK_ORDER; order++) {
		struct shelf *shelf = &shelves[order];
		struct llist_node *block;

		while (atomic_read(&shelf->count) < full_shelf(order) &&
		       (block = kmalloc(BIT(order), GFP_KERNEL | __GFP_NORETRY | __GFP_NOWARN))) {
			llist_add(block, &shelf->blocks);
			atomic_inc(&shelf->count);
		}
	}
}

static void wake_restocker(struct irq_work *work)
{
	bool is_low = false;

	for (unsigned int order = SMALLEST_STOCK_ORDER; order <= LARGEST_STOCK_ORDER; order++)
		is_low |= atomic_read(&shelves[order].count) <= full_shelf(order) / 2;
	tl_supplier_call(&restocker, is_low);
}

static TL_DEFINE_HARD_ALARM(restocker_alarm, wake_restocker);

void tl_stock_init(void)
{
	if (TL_SPINLOCKS_SLEEP && !restocker.refill)
		tl_supplier_init(&restocker, restock);
}

void tl_stock_deinit(void)
{
	if (!TL_SPINLOCKS_SLEEP)
		return;
	tl_alarm_await(&restocker_alarm);
	tl_supplier_deinit(&restocker);
	free_blocks(&given_blocks);
	for (size_t order = 0; order < ARRAY_SIZE(shelves); order++)
		free_blocks(&shelves[order].blocks);
}

static bool can_use_allocator(void)
{
	return !TL_SPINLOCKS_SLEEP || preemptible();
}

void *tl_stock_take(size_t size)
{
	unsigned int order = max(order_base_2(size), SMALLEST_STOCK_ORDER);
	struct llist_node *block = NULL;
	unsigned long flags;

	if (can_use_allocator())
		return kmalloc(size, GFP_ATOMIC | __GFP_NOWARN);
	raw_spin_lock_irqsave(&shelves_lock, flags);
	for (; !block && order <= LARGEST_STOCK_ORDER; order++) {
		block = llist_del_first(&shelves[order].blocks);
		atomic_sub(!!block, &shelves[order].count);
	}
	raw_spin_unlock_irqrestore(&shelves_lock, flags);
	tl_alarm_raise(&restocker_alarm);
	return block;
}

void tl_stock_give(void *block)
{
	if (can_use_allocator())
		kfree(block);
	else if (llist_add(block, &given_blocks))
		tl_alarm_raise(&restocker_alarm);
}
