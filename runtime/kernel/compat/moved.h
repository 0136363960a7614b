/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Includes declarations that later kernels have moved out of the common headers, as the commit
 * "kernel.h: drop hex.h and update all hex.h users" did.
 */
#ifndef TAPLINE_KERNEL_COMPAT_MOVED_H
#define TAPLINE_KERNEL_COMPAT_MOVED_H

/* sparse has no __has_include. */
#ifndef __CHECKER__
#if __has_include(<linux/hex.h>)
#include <linux/hex.h>
#endif
#endif

#endif
