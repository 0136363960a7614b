/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whether a handler may follow what RCU protects: tasks, modules, and the runtime's own tables. */
#ifndef TAPLINE_KERNEL_SHELTER_H
#define TAPLINE_KERNEL_SHELTER_H

#include <linux/cpumask.h>
#include <linux/rcupdate.h>

#include "session.h"

/*
 * A grace period does not wait for a CPU that is offline, nor for one deep in the idle loop, where
 * Linux 6.1 allows probes. Any context. A refusal is counted as a loss.
 */
static inline bool tl_is_sheltered(void)
{
	bool is_sheltered;

	preempt_disable_notrace();
	is_sheltered = cpu_online(raw_smp_processor_id()) && rcu_is_watching();
	preempt_enable_notrace();
	if (unlikely(!is_sheltered))
		tl_session_count_loss(TL_LOST_LOOKUP, 1);
	return is_sheltered;
}

#endif
