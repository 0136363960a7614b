/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The primitives behind a thread's clocks. See overhead.h. */
#ifndef TAPLINE_KERNEL_CORE_THREAD_CLOCKS_H
#define TAPLINE_KERNEL_CORE_THREAD_CLOCKS_H

#include "runtime/kernel/core/text.h"

enum tl_clock {
	TL_CLOCK_WALL,
	TL_CLOCK_CPU,
	TL_CLOCK_OVERHEAD,
	TL_CLOCK_UNCERTAINTY,
	TL_CLOCK_UNPREEMPTED,
};

s64 tl_thread_clock(struct tl_context *c, s64 clock);

enum tl_overhead_fact {
	TL_OVERHEAD_HITS,
	TL_OVERHEAD_COST,
	TL_OVERHEAD_UNCERTAINTY,
	TL_OVERHEAD_IS_UNRELIABLE,
};

/* The name is "" beyond the last mechanism. */
struct tl_string tl_mechanism_name(const struct tl_context *c, char *buffer, s64 mechanism);
s64 tl_overhead_fact(const struct tl_context *c, s64 mechanism, s64 fact);
s64 tl_handler_time(const struct tl_context *c);

#endif
