/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What generated C would take from the kernel's compiler.h, which it does not include. */
#ifndef TAPLINE_SHARED_COMPILER_H
#define TAPLINE_SHARED_COMPILER_H

#include "runtime/abi/types.h"

#define tl_likely(x) __builtin_expect(!!(x), 1)
#define tl_unlikely(x) __builtin_expect(!!(x), 0)
#define TL_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define tl_inline static inline __attribute__((__always_inline__, __unused__))

#endif
