/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What planting a breakpoint needs to know of x86-64. */
#ifndef TAPLINE_KERNEL_ARCH_X86_UPROBES_H
#define TAPLINE_KERNEL_ARCH_X86_UPROBES_H

#include <asm/cpufeature.h>
#include <asm/user.h>
#include <linux/hash.h>
#include <linux/mm.h>
#include <linux/perf_event.h>

#define TL_LONGEST_INSTRUCTION 15
#define TL_BREAKPOINT_BYTE 0xcc
#define TL_BREAKPOINT_SIZE 1
/* Among the registers that ptrace() sets. */
#define TL_PTRACE_IP_OFFSET offsetof(struct user_regs_struct, ip)

/* The ends of the names of valgrind's tools, such as memcheck-amd64-linux. */
#define TL_VALGRIND_SUFFIX "-amd64-linux"

/* They are linked far from any program's addresses: at the first since valgrind 3.13. */
static inline bool tl_arch_is_valgrind_address(unsigned long address)
{
	return address >> 24 == 0x58 || address >> 24 == 0x38;
}

/* Whether a debugger has a hardware breakpoint on that instruction of @task's. */
static inline bool tl_arch_has_hardware_stop(const struct task_struct *task, unsigned long address)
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

/* Of the registers that a function gives back to its caller as it found them. */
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

/* Direct, indirect or far, under any prefixes: linkers leave "addr32 call", for one. */
static inline bool tl_arch_is_call(const u8 code[TL_LONGEST_INSTRUCTION])
{
	const u8 *last = code + TL_LONGEST_INSTRUCTION - 2;

	while (code < last && tl_x86_is_prefix(*code))
		code++;
	return code[0] == 0xe8 || (code[0] == 0xff && (code[1] & 0x30) == 0x10);
}

#ifdef CONFIG_X86_USER_SHADOW_STACK
#define TL_HAS_SHADOW_STACKS cpu_feature_enabled(X86_FEATURE_USER_SHSTK)
#define TL_SHADOW_STACK_AREA VM_SHADOW_STACK
#else
#define TL_HAS_SHADOW_STACKS false
#define TL_SHADOW_STACK_AREA 0
#endif

#endif
