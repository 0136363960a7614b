/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tree RCU exports these two, but declares them only in kernel/rcu/rcu.h. Tiny RCU never waits. */
#ifndef TAPLINE_KERNEL_COMPAT_RCU_H
#define TAPLINE_KERNEL_COMPAT_RCU_H

/* Between them, synchronize_rcu() and its like are expedited. They nest. */
#ifdef EXPORTS_rcu_expedite_gp
void rcu_expedite_gp(void);
void rcu_unexpedite_gp(void);
#else
static inline void rcu_expedite_gp(void)
{
}

static inline void rcu_unexpedite_gp(void)
{
}
#endif

#endif
