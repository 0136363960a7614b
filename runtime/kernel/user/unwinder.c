// SPDX-License-Identifier: GPL-2.0-or-later
/* See unwinder.h. Code that no table describes, as a JIT's, is taken to keep a frame pointer. */
#include <linux/signal.h>

#include <asm/sigcontext.h>
#include <asm/ucontext.h>

#include "runtime/kernel/access/memory.h"
#include "runtime/kernel/arch/x86/registers.h"
#include "runtime/kernel/compat/uprobe_task.h"
#include "runtime/kernel/user/spaces.h"
#include "runtime/kernel/user/unwinder.h"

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

struct user_frame {
	u64 registers[TL_REGISTER_COUNT];
	u64 last_page; /* see tl_read_user_word() */
	u32 known; /* a bit for each */
	bool was_interrupted; /* so that its instruction pointer is no return address */
};

static const struct tl_frame_row entry_row = { 0, UNWIND_WORD, TL_FRAME_PLAIN, UNWOUND_SP };
static const struct tl_frame_row frame_pointer_row = {
	0, 2 * UNWIND_WORD, TL_FRAME_PLAIN, UNWOUND_BP, -2, TL_SLOT_LOST
};

unsigned long tl_user_instruction(const struct pt_regs *regs)
{
	return tl_uprobe_unstep(regs->ip);
}

static bool read_stack(struct user_frame *frame, u64 *to, u64 address)
{
	return tl_read_user_word(to, address, &frame->last_page);
}

/* NULL if the file's tables have not come. */
static const struct tl_frame_row *row_for(const struct tl_space *space, unsigned long address)
{
	struct tl_file_address located = tl_file_address_at(space, address);
	const struct tl_frame_row *rows;
	u32 low = 0, high;

	if (!located.tables)
		return tl_mapping_at(space, address) ? NULL : &frame_pointer_row;
	rows = TL_TABLE(located.tables, rows);
	for (high = located.tables->rows.count; low < high;) {
		u32 middle = low + (high - low) / 2;

		if (rows[middle].address <= located.address)
			low = middle + 1;
		else
			high = middle;
	}
	return low && rows[low - 1].kind != TL_FRAME_UNDESCRIBED ? &rows[low - 1] :
								   &frame_pointer_row;
}

static bool leave_signal_handler(struct user_frame *frame)
{
	/* The word of struct sigcontext that holds each register. */
	static const u8 words[TL_REGISTER_COUNT] = { 13, 12, 14, 11, 9, 8, 10, 15, 0,
						     1,	 2,  3,	 4,  5, 6, 7,  16 };
	u64 context = frame->registers[UNWOUND_SP] + offsetof(struct ucontext, uc_mcontext);

	for (u32 i = 0; i < TL_REGISTER_COUNT; i++) {
		if (!read_stack(frame, &frame->registers[i], context + words[i] * UNWIND_WORD))
			return false;
	}
	frame->known = U32_MAX;
	frame->was_interrupted = true;
	return true;
}

static void restore_register(struct user_frame *frame, u32 number, s8 slot, u64 address)
{
	if (slot == TL_SLOT_UNCHANGED)
		return;
	address = slot == TL_SLOT_AT_RBP ? frame->registers[UNWOUND_BP] :
					   address + slot * UNWIND_WORD;
	if (slot != TL_SLOT_LOST && read_stack(frame, &frame->registers[number], address))
		frame->known |= BIT(number);
	else
		frame->known &= ~BIT(number);
}

static bool find_frame_address(struct user_frame *frame, const struct tl_frame_row *row,
			       u64 *address)
{
	if (row->base >= TL_REGISTER_COUNT || !(frame->known & BIT(row->base)))
		return false;
	*address = frame->registers[row->base] + row->offset;
	if (row->kind == TL_FRAME_LAZY_STUB &&
	    frame->registers[UNWOUND_IP] % LAZY_STUB_BYTES >= LAZY_STUB_PUSHED_FROM)
		*address += UNWIND_WORD;
	if ((row->kind == TL_FRAME_STORED || row->kind == TL_FRAME_STORED_BELOW) &&
	    !read_stack(frame, address, *address))
		return false;
	*address += row->kind == TL_FRAME_STORED_BELOW ? UNWIND_WORD : 0;
	return *address > frame->registers[UNWOUND_SP] || row->kind == TL_FRAME_POPPED;
}

/* Turns @frame into its caller's. */
static bool leave_frame(struct user_frame *frame, const struct tl_frame_row *row)
{
	u64 address;

	if (row->kind == TL_FRAME_SIGNAL)
		return leave_signal_handler(frame);
	if (row->kind < TL_FRAME_PLAIN || !find_frame_address(frame, row, &address))
		return false;
	if (row->kind == TL_FRAME_POPPED && frame->known & BIT(UNWOUND_DI))
		frame->registers[UNWOUND_IP] = frame->registers[UNWOUND_DI];
	else if (row->kind == TL_FRAME_POPPED ||
		 !read_stack(frame, &frame->registers[UNWOUND_IP], address - UNWIND_WORD))
		return false;
	frame->registers[UNWOUND_IP] =
		tl_true_return_address(address - UNWIND_WORD, frame->registers[UNWOUND_IP]);
	restore_register(frame, UNWOUND_BX, row->rbx_slot, address);
	restore_register(frame, UNWOUND_BP, row->rbp_slot, address);
	frame->registers[UNWOUND_SP] = address;
	frame->known &= BIT(UNWOUND_BX) | BIT(UNWOUND_BP) | BIT(UNWOUND_SP);
	frame->was_interrupted = false;
	return frame->registers[UNWOUND_IP] >= PAGE_SIZE &&
	       frame->registers[UNWOUND_IP] < TASK_SIZE_MAX;
}

static bool is_outermost(const struct user_frame *frame, const struct tl_frame_row *row)
{
	return row->kind == TL_FRAME_OUTERMOST ||
	       (row == &frame_pointer_row && frame->known & BIT(UNWOUND_BP) &&
		!frame->registers[UNWOUND_BP] && !frame->was_interrupted);
}

u32 tl_unwind_user(const struct pt_regs *regs, bool is_at_entry, unsigned long *frames, u32 room,
		   bool *is_whole)
{
	struct user_frame frame = { .known = U32_MAX, .was_interrupted = true };
	const struct tl_frame_row *row;
	const struct tl_space *space;
	u32 count = 0;

	for (u32 i = 0; i < TL_REGISTER_COUNT; i++)
		frame.registers[i] = *tl_register_slot((struct pt_regs *)regs, i);
	frame.registers[UNWOUND_IP] = tl_user_instruction(regs);
	tl_spaces_lock();
	space = tl_space_of(current);
	do {
		frames[count] = frame.registers[UNWOUND_IP];
		/* A call that never returns can be its function's last instruction. */
		row = !count && is_at_entry ?
			      &entry_row :
			      row_for(space, frames[count] - !frame.was_interrupted);
		*is_whole = row && is_outermost(&frame, row);
	} while (++count < room && row && !*is_whole && user_64bit_mode((struct pt_regs *)regs) &&
		 leave_frame(&frame, row));
	tl_spaces_unlock();
	return count;
}
