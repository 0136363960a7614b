/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * How one callback can take the arguments of any tracepoint. The architecture defines:
 *
 *   TL_ARCH_TRACEPOINT_PARAMETERS  the callback's parameters after the first
 *   TL_ARCH_COPY_TRACEPOINT_WORDS(to, stacked_count)
 *                                  in that callback, copies the words that came in registers, and
 *                                  then as many from the stack as the site says that there are
 *   TL_ARCH_WAKING_TRACEPOINT      names a tracepoint that must be off during a suspend, or is ""
 */
#ifndef TAPLINE_KERNEL_ARCH_TRACEPOINTS_H
#define TAPLINE_KERNEL_ARCH_TRACEPOINTS_H

#include "runtime/kernel/arch/select.h"

#include TL_ARCH_FILE(tracepoints.h)

#endif
