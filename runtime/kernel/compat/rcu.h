/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tree RCU exports these two, but declares them only in kernel/rcu/rcu.h. Tiny RCU never waits. */
#ifndef TAPLINE_KERNEL_COMPAT_RCU_H
#define TAPLINE_KERNEL_COMPAT_RCU_H

#ifndef CONFIG_TINY_RCU
void rcu_expedite_gp(void);
void rcu_unexpedite_gp(void);

/*
 * Runs @call with expedited grace periods, which take microseconds and not several ticks each. That
 * interrupts the CPUs, as removing a probe does anyway, unless rcupdate.rcu_normal forbids it.
 *
 * Do not use it for unregister_ftrace_function(), which waits 100 ms more if it finds a runnable
 * task. Only an ordinary grace period gives the kernel's own threads time to go to sleep.
 */
#define TL_EXPEDITE(call)            \
	do {                         \
		rcu_expedite_gp();   \
		call;                \
		rcu_unexpedite_gp(); \
	} while (0)
#else
#define TL_EXPEDITE(call) call
#endif

#endif
