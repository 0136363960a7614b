// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Reduces DWARF's call frame rules to the few forms that compilers and C libraries use on x86-64.
 * Frames are found from rsp, rbp or rbx, so only those are followed from one frame to the next.
 */
#include <dwarf.h>

#include "common/arch/x86_64/x86_64.h"

#define WORD 8
#define LAZY_STUB_OPERATIONS 9

static int8_t slot_of(Dwarf_Frame *frame, int number)
{
	Dwarf_Op room[3], *ops;
	int64_t offset;
	size_t count;

	if (dwarf_frame_register(frame, number, room, &ops, &count))
		return TL_SLOT_LOST;
	/* libdw calls rbx undefined, and not unchanged, when no rule mentions it. */
	if (!count)
		return TL_SLOT_UNCHANGED;
	if (ops[count - 1].atom == DW_OP_breg0 + X86_RBP && !ops[count - 1].number)
		return TL_SLOT_AT_RBP;
	if (count != 2 || ops[0].atom != DW_OP_call_frame_cfa || ops[1].atom != DW_OP_plus_uconst)
		return TL_SLOT_LOST;
	offset = (int64_t)ops[1].number;
	return (int8_t)(offset < 0 && offset / WORD >= INT8_MIN && offset % WORD == 0 ?
				offset / WORD :
				TL_SLOT_LOST);
}

static enum tl_frame_kind kind_of_rule(const Dwarf_Op *ops, size_t count)
{
	if (count == 1)
		return TL_FRAME_PLAIN;
	if (count == 2 && ops[1].atom == DW_OP_deref)
		return TL_FRAME_STORED;
	if (count == 3 && ops[1].atom == DW_OP_deref && ops[2].atom == DW_OP_plus_uconst &&
	    ops[2].number == WORD)
		return TL_FRAME_STORED_BELOW;
	if (count == LAZY_STUB_OPERATIONS && ops[1].atom == DW_OP_breg0 + TL_INSTRUCTION_POINTER &&
	    ops[4].atom == DW_OP_lit11)
		return TL_FRAME_LAZY_STUB;
	return TL_FRAME_TOO_HARD;
}

static struct tl_frame_row row_of(Dwarf_Frame *frame)
{
	const struct tl_frame_row too_hard = { .kind = TL_FRAME_TOO_HARD };
	Dwarf_Op room[3], *ops, *return_rule;
	size_t count, return_count;
	struct tl_frame_row row;
	uint64_t base;

	if (dwarf_frame_register(frame, TL_INSTRUCTION_POINTER, room, &return_rule,
				 &return_count) ||
	    dwarf_frame_cfa(frame, &ops, &count) || !count)
		return too_hard;
	if (!return_count)
		return (struct tl_frame_row){ .kind = TL_FRAME_OUTERMOST };
	base = ops->atom == DW_OP_bregx ? ops->number : (uint64_t)ops->atom - DW_OP_breg0;
	row = (struct tl_frame_row){
		.offset = (int32_t)(ops->atom == DW_OP_bregx ? ops->number2 : ops->number),
		.kind = kind_of_rule(ops, count),
		.base = (uint8_t)base,
		.rbp_slot = slot_of(frame, X86_RBP),
		.rbx_slot = slot_of(frame, X86_RBX),
	};
	if (row.kind == TL_FRAME_PLAIN && return_rule->atom == DW_OP_regx &&
	    return_rule->number == X86_RDI)
		row.kind = TL_FRAME_POPPED;
	else if (slot_of(frame, TL_INSTRUCTION_POINTER) != -1)
		return too_hard;
	return base < TL_INSTRUCTION_POINTER ? row : too_hard;
}

struct tl_frame_row x86_frame_row(const struct code_file *file, uint64_t address, uint64_t *end)
{
	for (size_t i = 0; i < ARRAY_SIZE(file->frames); i++) {
		AUTO_FREE Dwarf_Frame *frame = NULL;
		bool is_signal;

		if (!file->frames[i] || dwarf_cfi_addrframe(file->frames[i], address, &frame) ||
		    dwarf_frame_info(frame, NULL, end, &is_signal) < 0 || *end <= address)
			continue;
		return is_signal ? (struct tl_frame_row){ .kind = TL_FRAME_SIGNAL } : row_of(frame);
	}
	*end = UINT64_MAX;
	return (struct tl_frame_row){ .kind = TL_FRAME_UNDESCRIBED };
}
