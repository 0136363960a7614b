/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What kprobes in the kernel's code need to know of the architecture, which also defines:
 *
 *   TL_ARCH_MISEMULATION         why tl_arch_would_emulate_wrongly() refuses a site, for its user
 *   TL_DEFINE_KPROBE_SAMPLES()   the functions tl_pass_stepped(), tl_pass_emulated() and
 *                                tl_pass_optimisable(), which calibration probes and calls
 *   TL_KPROBE_SAMPLE(name)       the address in tl_pass_NAME() at which a kprobe is of that kind
 *   TL_ARCH_FTRACE_INSTRUCTIONS  what the kernel runs for a hit through ftrace, and likewise
 *                                _FTRACE_WITH_REGISTERS_, _OPTIMISED_KPROBE_, _BREAKPOINT_ and
 *                                _KRETPROBE_
 */
#ifndef TAPLINE_KERNEL_ARCH_KPROBES_H
#define TAPLINE_KERNEL_ARCH_KPROBES_H

#include "runtime/kernel/arch/select.h"

#include TL_ARCH_FILE(kprobes.h)

/* Whether the kernel would crash by running the instruction at @address wrongly for a kprobe. */
static inline bool tl_arch_would_emulate_wrongly(unsigned long address);

/* Whether the kernel has replaced the kprobe's breakpoint with a jump. */
static inline bool tl_arch_is_optimised(const struct kprobe *kprobe);

/* In the handler of a kprobe that is not optimised: whether a second trap will follow. */
static inline bool tl_arch_is_stepped(const struct kprobe *kprobe);

/* In a kprobe's handler: whether a breakpoint's trap has led to it. */
static inline bool tl_arch_is_in_breakpoint(void);

/* Whether the optimiser could read past @end, which ends a function and the mapped memory. */
static inline bool tl_arch_optimiser_overruns(unsigned long end);

/*
 * The rest let breakpoints nest to any depth, by hooks on the kernel's handlers of their traps and
 * faults. tl_arch_nesting_init() takes the addresses of the per-CPU current_kprobe and
 * kprobe_ctlblk, either of which may be 0. If it returns false, only -g allows a breakpoint.
 */
bool tl_arch_nesting_init(unsigned long running_kprobe, unsigned long control_block);

/* Returns once no saved state is left. The hooks must stay until then. */
void tl_arch_nesting_stop(void);
void tl_arch_nesting_deinit(void);

/* These are the hooks. @ip and @call are what ftrace gives them. */
void tl_arch_nesting_trap(unsigned long ip, struct pt_regs *call);
void tl_arch_nesting_fault(unsigned long ip, struct pt_regs *call);

#endif
