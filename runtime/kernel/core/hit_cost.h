/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * An estimate of what the kernel spends on its way into and out of a handler, for the overload
 * guard. Calibrating each mechanism, as the clocks do, would add a sixth of a second to every
 * start. So each provider knows its instructions and traps, and only their prices are measured
 * here.
 */
#ifndef TAPLINE_KERNEL_CORE_HIT_COST_H
#define TAPLINE_KERNEL_CORE_HIT_COST_H

#include "runtime/kernel/core/context.h"

/* Measures the prices, in a few microseconds. Call it before any probe is armed. */
int tl_hit_cost_init(void);

/* Returns the cycles that the kernel takes for so many instructions and traps. */
u64 tl_cycles_for(u32 instructions, u32 traps);
/* This is the hit_cycles() callback of a family whose hits are interrupts. */
u64 tl_interrupt_cycles(const struct tl_context *c);

/* Returns the kernel's cycles for the hit whose handler has just run in @c. */
u64 tl_hit_cost(const struct tl_context *c);

#endif
