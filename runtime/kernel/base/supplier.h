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
 * @refill may sleep, and may run twice at once. It first runs here. A rescue may be keeping a
 * real-time task waiting, and so should do little.
 */
void tl_supplier_init(struct tl_supplier *supplier, void (*refill)(bool is_rescue));
/* Safe without the above. Nothing can call the supplier any more. */
void tl_supplier_deinit(struct tl_supplier *supplier);

/* From a hard irq_work. Does nothing before the initialisation. */
void tl_supplier_call(struct tl_supplier *supplier, bool is_urgent);

#endif
