/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What breakpoints in programs need to know of the architecture, which also defines:
 *
 *   TL_LONGEST_INSTRUCTION  in bytes
 *   TL_BREAKPOINT_BYTE      the breakpoint instruction, of TL_BREAKPOINT_SIZE bytes
 *   TL_VALGRIND_SUFFIX      how the names of valgrind's tools end
 *   TL_HAS_SHADOW_STACKS    whether a process can have a shadow stack that a probed call would skip
 *   TL_SHADOW_STACK_VMA     the flag of such a stack's VMA, or 0
 */
#ifndef TAPLINE_KERNEL_ARCH_UPROBES_H
#define TAPLINE_KERNEL_ARCH_UPROBES_H

#include "runtime/kernel/arch/select.h"

#include TL_ARCH_FILE(uprobes.h)

/* Says how the kernel runs the instruction that starts with @code when it has a uprobe. */
static inline enum tl_user_instruction tl_arch_user_instruction(const u8 *code);

/* Returns the class that costs most nearly what @instruction does, and is no call. */
static inline enum tl_user_instruction tl_arch_without_call(enum tl_user_instruction instruction);

/* Whether the instruction is a call. @code has TL_LONGEST_INSTRUCTION bytes. */
static inline bool tl_arch_is_call(const u8 *code);

/* Returns where the return address is stored, given the stack pointer at an entry or a return. */
static inline unsigned long tl_arch_return_slot(unsigned long stack_pointer);

/* Returns a hash of the registers that a function must give back to its caller unchanged. */
static inline u64 tl_arch_digest_of_saved_registers(const struct pt_regs *regs);

/* Moves the instruction pointer and the stack pointer of @regs. */
static inline void tl_arch_move_to(struct pt_regs *regs, unsigned long ip, unsigned long sp);

/* Returns an address just above the stack of @task, which is not a first thread. */
static inline unsigned long tl_arch_top_of_thread_stack(const struct task_struct *task);

/* Whether valgrind's tools are linked to have their code at @address. */
static inline bool tl_arch_is_valgrind_address(unsigned long address);

/* In a die notifier: returns the address of the breakpoint that a program has trapped on, or 0. */
static inline unsigned long tl_arch_trapped_at(unsigned long event, const struct die_args *trap);

/* Whether a debugger has a hardware breakpoint on that instruction of @task's. */
static inline bool tl_arch_has_hardware_breakpoint(const struct task_struct *task,
						   unsigned long address);

/* Whether a ptrace() @request can change the instruction pointer. */
static inline bool tl_arch_ptrace_sets_registers(long request);

/* In the debugger, after such a request: finds the value that it has set, or returns false. */
static inline bool tl_arch_ptrace_new_ip(long request, unsigned long address, unsigned long data,
					 unsigned long *ip);

#endif
