// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Queues an irq_work safely from a CPU that is offline. A CPU hits probes on its way down and up,
 * while it takes no interrupts. Work that it queued for itself would stay pending, and could be
 * neither queued again nor waited for. So it asks another CPU to queue the work, as
 * cpuhp_report_idle_dead() does. irq_work_queue_on() is not exported.
 */
#include <linux/cpumask.h>

#include "runtime/kernel/base/irq_work.h"
#include "runtime/kernel/compat/workqueues.h"

#if TL_SPINLOCKS_SLEEP
void tl_irq_work_defer(struct irq_work *work)
{
	queue_work(TL_UNBOUND_QUEUE, &container_of(work, struct tl_irq_work, irq_work)->worker);
}

void tl_irq_work_run_deferred(struct work_struct *worker)
{
	struct tl_irq_work *work = container_of(worker, struct tl_irq_work, worker);

	work->function(&work->irq_work);
}
#endif

static void queue_forwarded(void *argument)
{
	struct tl_irq_work *work = argument;

	/*
	 * The kernel is done with the call's data, and a later queueing must not count on this one.
	 */
	smp_store_mb(work->is_forwarding, false);
	irq_work_queue(&work->irq_work);
}

noinline void tl_irq_work_queue(struct tl_irq_work *work)
{
	if (likely(cpu_online(raw_smp_processor_id()))) {
		irq_work_queue(&work->irq_work);
	} else if (!xchg(&work->is_forwarding, true)) {
		work->has_forwarded = true;
		INIT_CSD(&work->forwarding, queue_forwarded, work);
		if (smp_call_function_single_async(cpumask_first(cpu_online_mask),
						   &work->forwarding))
			WRITE_ONCE(work->is_forwarding, false);
	}
}

void tl_irq_work_sync(struct tl_irq_work *work)
{
	while (READ_ONCE(work->is_forwarding))
		cpu_relax();
	/* queue_forwarded() has ended once its CPU has taken another interrupt. */
	if (work->has_forwarded)
		kick_all_cpus_sync();
	irq_work_sync(&work->irq_work);
	if (work->function)
		flush_work(&work->worker);
}
