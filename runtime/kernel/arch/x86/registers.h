/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where struct pt_regs has each register. Its layout is part of ptrace's, and so never changes. */
#ifndef TAPLINE_KERNEL_ARCH_X86_REGISTERS_H
#define TAPLINE_KERNEL_ARCH_X86_REGISTERS_H

#include "runtime/shared/compiler.h"

struct pt_regs;

#define TL_REGISTER_COUNT 17
#define TL_STACK_POINTER 7

/* DWARF numbers the vector registers in two banks. */
#define TL_XMM0 17
#define TL_XMM16 67
#define TL_VECTORS_IN_BANK 16

/* A frame's address is that of the caller's stack, before it pushed the return address. */
#define TL_FRAME_AT_ENTRY 8

/* @number is DWARF's, and below TL_REGISTER_COUNT. */
tl_inline s64 *tl_register_slot(struct pt_regs *regs, u32 number)
{
	/* ax, dx, cx, bx, si, di, bp, sp, r8 to r15, ip */
	static const u8 slots[TL_REGISTER_COUNT] = { 10, 12, 11, 5, 13, 14, 4, 19, 9,
						     8,	 7,  6,	 3, 2,	1,  0, 16 };

	return (s64 *)regs + slots[number];
}

#endif
