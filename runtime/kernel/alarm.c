// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * See alarm.h. A CPU hits probes on its way down and up, while it takes no interrupts. Work that it
 * queued for itself would stay pending, and could be neither queued again nor waited for. So it
 * calls on another CPU, as cpuhp_report_idle_dead() does: irq_work_queue_on() is not exported.
 */
#include <linux/cpumask.h>

#include "alarm.h"
#include "compat/workqueues.h"

#if TL_SPINLOCKS_SLEEP
void tl_alarm_defer(struct irq_work *work)
{
	queue_work(TL_UNBOUND_QUEUE, &container_of(work, struct tl_alarm, work)->sequel);
}

void tl_alarm_run_deferred(struct work_struct *sequel)
{
	struct tl_alarm *alarm = container_of(sequel, struct tl_alarm, sequel);

	alarm->function(&alarm->work);
}
#endif

static void raise_relayed(void *argument)
{
	struct tl_alarm *alarm = argument;

	/* The kernel is done with the relay, and a later raising must not count on this one. */
	smp_store_mb(alarm->is_relaying, false);
	irq_work_queue(&alarm->work);
}

noinline void tl_alarm_raise(struct tl_alarm *alarm)
{
	if (likely(cpu_online(raw_smp_processor_id()))) {
		irq_work_queue(&alarm->work);
	} else if (!xchg(&alarm->is_relaying, true)) {
		alarm->has_relayed = true;
		INIT_CSD(&alarm->relay, raise_relayed, alarm);
		if (smp_call_function_single_async(cpumask_first(cpu_online_mask), &alarm->relay))
			WRITE_ONCE(alarm->is_relaying, false);
	}
}

void tl_alarm_await(struct tl_alarm *alarm)
{
	while (READ_ONCE(alarm->is_relaying))
		cpu_relax();
	/* raise_relayed() has ended once its CPU has taken another interrupt. */
	if (alarm->has_relayed)
		kick_all_cpus_sync();
	irq_work_sync(&alarm->work);
	if (alarm->function)
		flush_work(&alarm->sequel);
}
