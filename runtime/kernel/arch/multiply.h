/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The step of the arrays' hash. Generated C includes this, and so does the translator. */
#ifndef TAPLINE_KERNEL_ARCH_MULTIPLY_H
#define TAPLINE_KERNEL_ARCH_MULTIPLY_H

#include "runtime/kernel/arch/select.h"
#include "runtime/shared/compiler.h"

/* tl_mixed_product() returns the two halves of the 128-bit product, xored. */
#ifdef TL_ARCH
#include TL_ARCH_FILE(multiply.h)
#else
tl_inline u64 tl_mixed_product(u64 a, u64 b)
{
	unsigned __int128 product = (unsigned __int128)a * b;

	return (u64)product ^ (u64)(product >> 64);
}
#endif

#endif
