/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The x86-64 definitions for ../uprobes.h. */
#ifndef TAPLINE_KERNEL_ARCH_X86_UPROBES_H
#define TAPLINE_KERNEL_ARCH_X86_UPROBES_H

#include <asm/cpufeature.h>
#include <asm/user.h>
#include <linux/elf.h>
#include <linux/hash.h>
#include <linux/kdebug.h>
#include <linux/mm.h>
#include <linux/perf_event.h>
#include <linux/uio.h>

#include "runtime/kernel/arch/cpu.h"

#define TL_LONGEST_INSTRUCTION 15
#define TL_BREAKPOINT_BYTE 0xcc
#define TL_BREAKPOINT_SIZE 1
/* This is its offset among the registers that ptrace() sets. */
#define X86_PTRACE_IP_OFFSET offsetof(struct user_regs_struct, ip)

/* An example of a tool's name is memcheck-amd64-linux. */
#define TL_VALGRIND_SUFFIX "-amd64-linux"

/* Since valgrind 3.13 the tools are at 0x58000000. Before, they were at 0x38000000. */
static inline bool tl_arch_is_valgrind_address(unsigned long address)
{
	return address >> 24 == 0x58 || address >> 24 == 0x38;
}

static inline bool tl_arch_has_hardware_breakpoint(const struct task_struct *task,
						   unsigned long address)
{
	for (size_t i = 0; i < ARRAY_SIZE(task->thread.ptrace_bps); i++) {
		const struct perf_event *event = task->thread.ptrace_bps[i];

		if (event && !event->attr.disabled && event->attr.bp_addr == address)
			return true;
	}
	return false;
}

/* C libraries put a new thread's control block just above its stack. */
static inline unsigned long tl_arch_top_of_thread_stack(const struct task_struct *task)
{
	return task->thread.fsbase;
}

static inline u64 tl_arch_digest_of_saved_registers(const struct pt_regs *regs)
{
	const unsigned long saved[] = { regs->bx,  regs->bp,  regs->r12,
					regs->r13, regs->r14, regs->r15 };
	u64 digest = 0;

	for (size_t i = 0; i < ARRAY_SIZE(saved); i++)
		digest = (digest ^ saved[i]) * GOLDEN_RATIO_64;
	return digest;
}

static inline bool tl_x86_is_prefix(u8 byte)
{
	return (byte & 0xf0) == 0x40 || (byte & 0xe7) == 0x26 || (byte & 0xfc) == 0x64 ||
	       byte == 0xf2 || byte == 0xf3;
}

/* A call may be direct, indirect or far, and may have prefixes: linkers leave "addr32 call". */
static inline bool tl_arch_is_call(const u8 *code)
{
	const u8 *last = code + TL_LONGEST_INSTRUCTION - 2;

	while (code < last && tl_x86_is_prefix(*code))
		code++;
	return code[0] == 0xe8 || (code[0] == 0xff && (code[1] & 0x30) == 0x10);
}

/* This follows arch/x86/kernel/uprobes.c. */
static inline enum tl_user_instruction tl_arch_user_instruction(const u8 *code)
{
	bool has_rex = (code[0] & 0xf0) == 0x40;

	code += code[0] == 0xf2 || has_rex;
	if ((code[0] & 0xf8) == 0x50)
		return TL_USER_PUSH;
	if (code[0] == X86_CALL_OPCODE)
		return TL_USER_CALL;
	if (code[0] == 0xe9 || code[0] == 0xeb || code[0] == 0x90 || (code[0] & 0xf0) == 0x70 ||
	    (code[0] == 0x0f && (code[1] & 0xf0) == 0x80))
		return TL_USER_JUMP;
	return code[0] == 0xff && (code[1] & 0x38) == 0x10 ? TL_USER_STEPPED_CALL : TL_USER_STEPPED;
}

static inline enum tl_user_instruction tl_arch_without_call(enum tl_user_instruction instruction)
{
	if (instruction == TL_USER_CALL)
		return TL_USER_PUSH;
	return instruction == TL_USER_STEPPED_CALL ? TL_USER_STEPPED : instruction;
}

static inline unsigned long tl_arch_return_slot(unsigned long stack_pointer)
{
	return stack_pointer;
}

static inline void tl_arch_move_to(struct pt_regs *regs, unsigned long ip, unsigned long sp)
{
	regs->ip = ip;
	regs->sp = sp;
}

static inline unsigned long tl_arch_trapped_at(unsigned long event, const struct die_args *trap)
{
	return event == DIE_INT3 && user_mode(trap->regs) ? trap->regs->ip - TL_BREAKPOINT_SIZE : 0;
}

static inline bool tl_arch_ptrace_sets_registers(long request)
{
	return request == PTRACE_POKEUSR || request == PTRACE_SETREGS ||
	       request == PTRACE_SETREGSET;
}

static inline bool tl_arch_ptrace_new_ip(long request, unsigned long address, unsigned long data,
					 unsigned long *ip)
{
	struct iovec set = { .iov_base = (void __user *)data,
			     .iov_len = sizeof(struct user_regs_struct) };

	*ip = data;
	if (request == PTRACE_POKEUSR)
		return address == X86_PTRACE_IP_OFFSET;
	if (request == PTRACE_SETREGSET &&
	    (address != NT_PRSTATUS || copy_from_user(&set, (void __user *)data, sizeof(set))))
		return false;
	return set.iov_len > X86_PTRACE_IP_OFFSET &&
	       !get_user(*ip, (unsigned long __user *)(set.iov_base + X86_PTRACE_IP_OFFSET));
}

#ifdef CONFIG_X86_USER_SHADOW_STACK
#define TL_HAS_SHADOW_STACKS cpu_feature_enabled(X86_FEATURE_USER_SHSTK)
#define TL_SHADOW_STACK_VMA VM_SHADOW_STACK
#else
#define TL_HAS_SHADOW_STACKS false
#define TL_SHADOW_STACK_VMA 0
#endif

#endif
