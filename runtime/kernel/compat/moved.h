/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Declarations that later kernels have moved out of the headers which all code includes. */
#ifndef TAPLINE_KERNEL_COMPAT_MOVED_H
#define TAPLINE_KERNEL_COMPAT_MOVED_H

/* sparse has no __has_include. */
#ifndef __CHECKER__
#if __has_include(<linux/hex.h>)
#include <linux/hex.h>
#endif
#endif

#endif
