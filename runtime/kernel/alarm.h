/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An alarm has an interrupt do what a probe cannot, such as waking a thread. */
#ifndef TAPLINE_ALARM_H
#define TAPLINE_ALARM_H

#include <linux/irq_work.h>
#include <linux/smp.h>

struct tl_alarm {
	struct irq_work work;
	call_single_data_t relay;
	bool is_relaying, has_relayed;
};

#define TL_DEFINE_ALARM(name, function) struct tl_alarm name = { IRQ_WORK_INIT(function) }

/* Waits for the next tick, so that the traced code takes no interrupt for it. */
#define TL_DEFINE_LAZY_ALARM(name, function) struct tl_alarm name = { IRQ_WORK_INIT_LAZY(function) }

/* Any context, even an NMI or a CPU that is offline. */
void tl_alarm_raise(struct tl_alarm *alarm);

/* Nothing can raise it any more. Returns once its function has run. */
void tl_alarm_await(struct tl_alarm *alarm);

#endif
