/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Primitives for what the kernel knows and no structure that a script can reach holds. */
#ifndef TAPLINE_KERNEL_BUILTINS_MACHINE_H
#define TAPLINE_KERNEL_BUILTINS_MACHINE_H

#include "runtime/kernel/core/text.h"

s64 tl_jiffies(const struct tl_context *c);
s64 tl_ticks_per_second(const struct tl_context *c);
s64 tl_cycle_count(const struct tl_context *c);
/* The scheduler's clock. A CPU that is not there sets a fault. */
s64 tl_cpu_clock_ns(struct tl_context *c, s64 cpu);

/* With 11 bits of fraction. @index is 0, 1 or 2. */
s64 tl_load_average(const struct tl_context *c, s64 index);

/* Not fit for secrets. */
s64 tl_random(struct tl_context *c);

/* The task of a thread id in the initial namespace, or 0. Nothing holds it. */
s64 tl_find_task(const struct tl_context *c, s64 tid);

/* The total of every CPU's copy of a per-CPU s32. May set a fault. */
s64 tl_sum_over_cpus(struct tl_context *c, s64 address);

/* Of the stack that the handler is on. */
s64 tl_stack_bytes(const struct tl_context *c);
s64 tl_stack_left(const struct tl_context *c);

/* The address of its struct module. */
s64 tl_own_module(const struct tl_context *c);

#endif
