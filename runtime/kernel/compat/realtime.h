/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Under PREEMPT_RT an ordinary spinlock sleeps. So a probe, which cannot, must keep out of whatever
 * takes one: the allocator, even with GFP_ATOMIC, and wait queues. Lockdep can hold other kernels
 * to the same rule.
 */
#ifndef TAPLINE_KERNEL_COMPAT_REALTIME_H
#define TAPLINE_KERNEL_COMPAT_REALTIME_H

#include <linux/kconfig.h>

#define TL_SPINLOCKS_SLEEP \
	(IS_ENABLED(CONFIG_PREEMPT_RT) || IS_ENABLED(CONFIG_PROVE_RAW_LOCK_NESTING))

#endif
