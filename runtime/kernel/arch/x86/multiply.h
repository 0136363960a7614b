/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The x86-64 definition for ../multiply.h. */
#ifndef TAPLINE_KERNEL_ARCH_X86_MULTIPLY_H
#define TAPLINE_KERNEL_ARCH_X86_MULTIPLY_H

#include "runtime/shared/compiler.h"

/* For an __int128, gcc would realign each handler's stack. */
tl_inline u64 tl_mixed_product(u64 a, u64 b)
{
	u64 high;

	__asm__("mulq %2" : "+a"(a), "=d"(high) : "rm"(b) : "cc");
	return a ^ high;
}

#endif
