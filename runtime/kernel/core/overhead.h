/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What tracing costs a thread. Its clocks stand still from the first to the last moment of a hit
 * that we can see. What the kernel spends before and after those is an overhead, which is constant
 * for each mechanism, and is found by calibration. All this is off unless the script reads the
 * clocks.
 */
#ifndef TAPLINE_KERNEL_CORE_OVERHEAD_H
#define TAPLINE_KERNEL_CORE_OVERHEAD_H

#include <linux/jump_label.h>

#include "runtime/abi/abi.h"

enum tl_mechanism {
	TL_BY_TRACEPOINT, /* and any other plain call */
	TL_BY_INTERRUPT,
	TL_BY_FTRACE,
	TL_BY_FTRACE_WITH_REGISTERS,
	TL_BY_RETPROBE_ENTRY,
	TL_BY_RETPROBE_RETURN,
	TL_BY_KPROBE_STEPPED,
	TL_BY_KPROBE_EMULATED, /* and any other that takes one trap */
	TL_BY_KPROBE_OPTIMISED,
	TL_BY_UPROBE, /* and on, by enum tl_user_instruction */
	TL_BY_FIRST_STEP =
		TL_BY_UPROBE + TL_USER_INSTRUCTIONS, /* for which the kernel maps a page */
	TL_MECHANISMS,
};

/* All four times are in nanoseconds. */
struct tl_overhead {
	u32 entering, leaving;
	u32 scatter; /* of their sum, among the samples */
	u32 uncertainty;
};

extern struct tl_overhead tl_overheads[TL_MECHANISMS];

DECLARE_STATIC_KEY_FALSE(tl_clocks_key);

static __always_inline bool tl_has_clocks(void)
{
	return static_branch_unlikely(&tl_clocks_key);
}

/*
 * These go around a hit, which may sleep, in any context and only if tl_has_clocks(). They nest,
 * and the outermost pair counts. Each returns the time that it read. It returns 0 for a hit from
 * within the clocks' own work, which has been counted as lost.
 */
u64 tl_clocks_stop(enum tl_mechanism mechanism);
u64 tl_clocks_resume(void);

/* These do nothing unless the script needs clocks. tl_clocks_deinit() is safe after a failure. */
int tl_clocks_init(void);
void tl_clocks_deinit(void);

/* Returns the hits by @mechanism in all threads. */
u64 tl_mechanism_hits(enum tl_mechanism mechanism);

/*
 * Runs @statement with the clocks stopped, for a callback whose mechanism is no plain call.
 * @mechanism is evaluated only if it is needed.
 */
#define TL_CHARGE(mechanism, statement)            \
	do {                                       \
		if (tl_has_clocks()) {             \
			tl_clocks_stop(mechanism); \
			statement;                 \
			tl_clocks_resume();        \
		} else {                           \
			statement;                 \
		}                                  \
	} while (0)

#endif
