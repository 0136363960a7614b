/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * How ftrace gives a callback the registers. The architecture also defines these constants:
 *
 *   TL_ARCH_FTRACE_HAS_REGS   1 if this kernel's ftrace can give them, and 0 if not
 *   TL_ARCH_FTRACE_WITH_REGS  the flags of a struct ftrace_ops that wants them
 */
#ifndef TAPLINE_KERNEL_ARCH_FTRACE_H
#define TAPLINE_KERNEL_ARCH_FTRACE_H

#include "runtime/kernel/arch/select.h"

#include TL_ARCH_FILE(ftrace.h)

/* Returns the registers for a callback whose ops has those flags, or NULL if there are none. */
static __always_inline struct pt_regs *tl_arch_ftrace_regs(struct ftrace_regs *regs);

/* Returns where @function seems to have its ftrace call, active or not, or 0. */
static inline unsigned long tl_arch_ftrace_site(unsigned long function);

#endif
