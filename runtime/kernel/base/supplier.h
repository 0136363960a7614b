/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A supplier refills a reserve of memory for code that cannot allocate. It normally runs in a
 * worker that is bound to no CPU, and so keeps off those that are isolated or busy. But real-time
 * tasks can starve any worker. So when the reserve runs low, it also runs in a rescuer, a thread of
 * the highest real-time priority.
 */
#ifndef TAPLINE_KERNEL_BASE_SUPPLIER_H
#define TAPLINE_KERNEL_BASE_SUPPLIER_H

#include <linux/kthread.h>
#include <linux/workqueue.h>

struct tl_supplier {
	void (*refill)(bool is_rescue);
	struct work_struct work;
	struct kthread_work rescue;
	struct kthread_worker *rescuer; /* NULL if there was no memory for it */
};

/*
 * Calls @refill for the first time. It may sleep, and may later run twice at once. A rescue may be
 * keeping a real-time task waiting, and so should do little.
 */
void tl_supplier_init(struct tl_supplier *supplier, void (*refill)(bool is_rescue));
/* This is safe without tl_supplier_init(). Nothing may call the supplier any more. */
void tl_supplier_deinit(struct tl_supplier *supplier);

/* Asks for a refill, from a hard irq_work. It does nothing before tl_supplier_init(). */
void tl_supplier_call(struct tl_supplier *supplier, bool is_urgent);

#endif
