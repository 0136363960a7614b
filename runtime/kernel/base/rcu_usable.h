/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whether a handler may follow what RCU protects: tasks, modules, and the runtime's own tables. */
#ifndef TAPLINE_KERNEL_BASE_RCU_USABLE_H
#define TAPLINE_KERNEL_BASE_RCU_USABLE_H

#include <linux/cpumask.h>
#include <linux/rcupdate.h>

#include "runtime/kernel/base/state.h"

/*
 * A grace period does not wait for a CPU that is offline, nor for one deep in the idle loop, where
 * Linux 6.1 allows probes. This may be called in any context, and counts a refusal as a loss.
 */
static inline bool tl_rcu_is_usable(void)
{
	bool is_usable;

	preempt_disable_notrace();
	is_usable = cpu_online(raw_smp_processor_id()) && rcu_is_watching();
	preempt_enable_notrace();
	if (unlikely(!is_usable))
		tl_session_count_loss(TL_LOST_LOOKUP, 1);
	return is_usable;
}

#endif
