/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The x86-64 definitions for ../unwinder.h, which has declared struct tl_user_frame. */
#ifndef TAPLINE_KERNEL_ARCH_X86_UNWINDER_H
#define TAPLINE_KERNEL_ARCH_X86_UNWINDER_H

#include <asm/sigcontext.h>
#include <asm/signal.h>
#include <asm/ucontext.h>

#include "runtime/kernel/compat/uprobe_task.h"

#define UNWIND_WORD 8
#define LAZY_STUB_BYTES 16
#define LAZY_STUB_PUSHED_FROM 11

enum unwound_register {
	UNWOUND_BX = 3,
	UNWOUND_DI = 5,
	UNWOUND_BP = 6,
	UNWOUND_SP = TL_STACK_POINTER,
	UNWOUND_IP = TL_INSTRUCTION_POINTER,
};

static const struct tl_frame_row tl_arch_frame_pointer_row = {
	.offset = 2 * UNWIND_WORD,
	.kind = TL_FRAME_PLAIN,
	.base = UNWOUND_BP,
	.rbp_slot = -2,
	.rbx_slot = TL_SLOT_LOST,
};

static __always_inline bool tl_x86_leave_signal_handler(struct tl_user_frame *frame,
							tl_stack_reader *read)
{
	/* This gives the word of struct sigcontext that holds each register. */
	static const u8 words[TL_REGISTER_COUNT] = { 13, 12, 14, 11, 9, 8, 10, 15, 0,
						     1,	 2,  3,	 4,  5, 6, 7,  16 };
	u64 context = frame->registers[UNWOUND_SP] + offsetof(struct ucontext, uc_mcontext);

	for (u32 i = 0; i < TL_REGISTER_COUNT; i++) {
		if (!read(frame, &frame->registers[i], context + words[i] * UNWIND_WORD))
			return false;
	}
	frame->known = U64_MAX;
	frame->was_interrupted = true;
	return true;
}

static __always_inline void tl_x86_restore_register(struct tl_user_frame *frame, u32 number,
						    s8 slot, u64 address, tl_stack_reader *read)
{
	if (slot == TL_SLOT_UNCHANGED)
		return;
	address = slot == TL_SLOT_AT_RBP ? frame->registers[UNWOUND_BP] :
					   address + slot * UNWIND_WORD;
	if (slot != TL_SLOT_LOST && read(frame, &frame->registers[number], address))
		frame->known |= BIT(number);
	else
		frame->known &= ~BIT(number);
}

static __always_inline bool tl_x86_find_frame_address(struct tl_user_frame *frame,
						      const struct tl_frame_row *row, u64 *address,
						      tl_stack_reader *read)
{
	if (row->base >= TL_REGISTER_COUNT || !(frame->known & BIT(row->base)))
		return false;
	*address = frame->registers[row->base] + row->offset;
	if (row->kind == TL_FRAME_LAZY_STUB &&
	    frame->registers[UNWOUND_IP] % LAZY_STUB_BYTES >= LAZY_STUB_PUSHED_FROM)
		*address += UNWIND_WORD;
	if ((row->kind == TL_FRAME_STORED || row->kind == TL_FRAME_STORED_BELOW) &&
	    !read(frame, address, *address))
		return false;
	*address += row->kind == TL_FRAME_STORED_BELOW ? UNWIND_WORD : 0;
	return *address > frame->registers[UNWOUND_SP] || row->kind == TL_FRAME_POPPED;
}

static __always_inline bool tl_arch_leave_frame(struct tl_user_frame *frame,
						const struct tl_frame_row *row,
						tl_stack_reader *read)
{
	u64 address;

	if (row->kind == TL_FRAME_SIGNAL)
		return tl_x86_leave_signal_handler(frame, read);
	if (row->kind < TL_FRAME_PLAIN || !tl_x86_find_frame_address(frame, row, &address, read))
		return false;
	if (row->kind == TL_FRAME_POPPED && frame->known & BIT(UNWOUND_DI))
		frame->registers[UNWOUND_IP] = frame->registers[UNWOUND_DI];
	else if (row->kind == TL_FRAME_POPPED ||
		 !read(frame, &frame->registers[UNWOUND_IP], address - UNWIND_WORD))
		return false;
	frame->registers[UNWOUND_IP] =
		tl_true_return_address(address - UNWIND_WORD, frame->registers[UNWOUND_IP]);
	tl_x86_restore_register(frame, UNWOUND_BX, row->rbx_slot, address, read);
	tl_x86_restore_register(frame, UNWOUND_BP, row->rbp_slot, address, read);
	frame->registers[UNWOUND_SP] = address;
	frame->known &= BIT(UNWOUND_BX) | BIT(UNWOUND_BP) | BIT(UNWOUND_SP);
	frame->was_interrupted = false;
	return frame->registers[UNWOUND_IP] >= PAGE_SIZE &&
	       frame->registers[UNWOUND_IP] < TASK_SIZE_MAX;
}

static inline bool tl_arch_ends_frame_chain(const struct tl_user_frame *frame)
{
	return frame->known & BIT(UNWOUND_BP) && !frame->registers[UNWOUND_BP];
}

#endif
