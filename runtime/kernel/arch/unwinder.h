/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One step up a program's stack, by a row of its unwind table. The architecture also defines
 * tl_arch_frame_pointer_row, the row for code that no table describes.
 */
#ifndef TAPLINE_KERNEL_ARCH_UNWINDER_H
#define TAPLINE_KERNEL_ARCH_UNWINDER_H

#include "runtime/abi/abi.h"
#include "runtime/kernel/arch/registers.h"

struct tl_user_frame {
	u64 registers[TL_REGISTER_COUNT];
	u64 known; /* a bit for each register */
	bool was_interrupted; /* so that its instruction pointer is no return address */
};

/* Reads a word of the stack that holds @frame, or returns false. */
typedef bool tl_stack_reader(struct tl_user_frame *frame, u64 *to, u64 address);

#include TL_ARCH_FILE(unwinder.h)

/* Turns @frame into that of its caller, or returns false if that cannot be found. */
static __always_inline bool tl_arch_leave_frame(struct tl_user_frame *frame,
						const struct tl_frame_row *row,
						tl_stack_reader *read);

/* Whether a frame that is followed by its frame pointer is the last of its chain. */
static inline bool tl_arch_ends_frame_chain(const struct tl_user_frame *frame);

#endif
