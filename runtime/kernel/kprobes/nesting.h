/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Lets the kernel's breakpoints nest to any depth.
 *
 * While a kprobe is being handled, a CPU has room for one more, which it steps over with no
 * handler. An NMI, a machine check or a fault can come during that step and hit a third. Then the
 * kernel dies
 * ("Unrecoverable kprobe"), or if the state was half written, goes on with a wrong one.
 *
 * So each breakpoint that finds another under way has the CPU's whole state saved, is shown to the
 * kernel as the second, and has the state put back when it is over. That takes a call around the
 * kernel's two handlers, which ftrace provides. It serves all tracers' breakpoints, and several
 * sessions can do it at once.
 */
#ifndef TAPLINE_KERNEL_KPROBES_NESTING_H
#define TAPLINE_KERNEL_KPROBES_NESTING_H

#include <linux/ptrace.h>

/* False if the script lacks the kernel's symbols for it, or there is no memory. */
bool tl_nesting_init(void);
/* Returns once no saved state is left. The callbacks must stay until then. */
void tl_nesting_stop(void);
void tl_nesting_deinit(void);

/* ftrace's callbacks at the entries of the two handlers. @ip and @call are what it gives them. */
void tl_nesting_trap(unsigned long ip, struct pt_regs *call);
void tl_nesting_fault(unsigned long ip, struct pt_regs *call);

#endif
