/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An alarm has an interrupt do what a probe cannot, such as waking a thread. */
#ifndef TAPLINE_ALARM_H
#define TAPLINE_ALARM_H

#include <linux/irq_work.h>
#include <linux/smp.h>
#include <linux/workqueue.h>

#include "compat/realtime.h"

struct tl_alarm {
	struct irq_work work;
	void (*function)(struct irq_work *work);
	struct work_struct sequel; /* runs the function where an interrupt may not */
	call_single_data_t relay;
	bool is_relaying, has_relayed;
};

/* Its function runs in the interrupt on any kernel, so it may take only raw spinlocks. */
#define TL_DEFINE_HARD_ALARM(name, function) struct tl_alarm name = { IRQ_WORK_INIT_HARD(function) }

#if TL_SPINLOCKS_SLEEP
/*
 * PREEMPT_RT would run the function in a thread of this CPU's, which any real-time task here can
 * starve, and until then no other CPU could raise the alarm. A worker can go to any CPU.
 */
void tl_alarm_defer(struct irq_work *work);
void tl_alarm_run_deferred(struct work_struct *sequel);

#define TL_DEFINE_ALARM(name, function)                                        \
	struct tl_alarm name = { IRQ_WORK_INIT_HARD(tl_alarm_defer), function, \
				 __WORK_INITIALIZER(name.sequel, tl_alarm_run_deferred) }
#define TL_DEFINE_LAZY_ALARM TL_DEFINE_ALARM
#else
#define TL_DEFINE_ALARM TL_DEFINE_HARD_ALARM
/* Waits for the next tick, so that the traced code takes no interrupt for it. */
#define TL_DEFINE_LAZY_ALARM(name, function) struct tl_alarm name = { IRQ_WORK_INIT_LAZY(function) }
#endif

/* Any context, even an NMI or a CPU that is offline. */
void tl_alarm_raise(struct tl_alarm *alarm);

/* Nothing can raise it any more. Returns once its function has run. */
void tl_alarm_await(struct tl_alarm *alarm);

#endif
