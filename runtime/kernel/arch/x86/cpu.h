/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The x86-64 definitions for ../cpu.h. */
#ifndef TAPLINE_KERNEL_ARCH_X86_CPU_H
#define TAPLINE_KERNEL_ARCH_X86_CPU_H

#include <asm/asm.h>
#include <asm/msr.h>
#include <asm/processor.h>
#include <asm/tsc.h>
#include <linux/ptrace.h>
#include <linux/sched.h>

/*
 * Linux 6.15 moved cpuid() to a header of its own, in commit 02b63b33dfc9 ("x86/cpuid: Refactor
 * <asm/cpuid.h>"). sparse has no __has_include.
 */
#ifndef __CHECKER__
#if __has_include(<asm/cpuid/api.h>)
#include <asm/cpuid/api.h>
#endif
#endif

#include "runtime/abi/abi.h"

#define X86_CALL_OPCODE 0xe8
#define X86_HYPERVISOR_LEAF 0x40000000

#define TL_INTERRUPTS_ON X86_EFLAGS_IF

/* These were counted on Linux 6.1 and 6.12. */
#define TL_ARCH_SAVING_INSTRUCTIONS 14
#define TL_ARCH_TRAP_INSTRUCTIONS 450
#define TL_ARCH_CALLBACK_INSTRUCTIONS 30
#define TL_ARCH_TRACEPOINT_INSTRUCTIONS 35
#define TL_ARCH_INTERRUPT_INSTRUCTIONS 700

#define TL_ARCH_WATCHPOINTS "four debug registers"

#define X86_XSAVE_ALIGNMENT 64
#define TL_ARCH_VECTOR_SCRATCH_BYTES \
	(X86_XSAVE_ALIGNMENT + sizeof(struct xregs_state) + sizeof(struct avx_512_hi16_state))
#define TL_ARCH_VECTOR_FEATURE "XSAVEC"

/* One instruction cannot be divided by an NMI, and x86 makes stores visible in order. */
static __always_inline void tl_arch_complement(s32 *number)
{
	asm volatile("notl %0" : "+m"(*number)::"memory");
}

static __always_inline bool tl_arch_negate(s32 *number)
{
	bool is_negative;

	asm volatile("negl %0" : "+m"(*number), "=@ccs"(is_negative)::"memory");
	return is_negative;
}

static __always_inline u64 tl_arch_cycles(void)
{
	return rdtsc();
}

/* A kernel that could not measure the counter's rate has 0 for it. */
static inline u64 tl_arch_cycles_in(u64 nanoseconds)
{
	return nanoseconds / NSEC_PER_USEC * (tsc_khz / MSEC_PER_SEC ?: NSEC_PER_USEC);
}

static __always_inline void tl_arch_save_registers(void)
{
	asm volatile("" ::: "rbx", "r12", "r13", "r14", "r15");
}

/* Takes a general protection fault. The kernel would warn of one in __get_kernel_nofault(). */
static __always_inline void tl_arch_take_trap(void)
{
	asm volatile("1: cmpb $0, (%0)\n2:\n" _ASM_EXTABLE(1b, 2b)::"r"(BIT_ULL(63)) : "cc");
}

/* Each odd condition code is the opposite of the one before it. */
static inline bool tl_arch_condition_holds(u8 condition, const struct pt_regs *regs)
{
	bool carry = regs->flags & X86_EFLAGS_CF, zero = regs->flags & X86_EFLAGS_ZF;
	bool sign = regs->flags & X86_EFLAGS_SF, overflow = regs->flags & X86_EFLAGS_OF;
	bool parity = regs->flags & X86_EFLAGS_PF, less = sign != overflow;
	const bool holds[] = { overflow, carry,	 zero, carry || zero,
			       sign,	 parity, less, less || zero };

	return holds[condition / 2 % ARRAY_SIZE(holds)] != (condition & 1);
}

/* The kernel leaves the register as the program has it, and saves it only at a switch. */
static inline u64 tl_arch_thread_pointer(void)
{
	return __rdmsr(MSR_FS_BASE);
}

/* QEMU without KVM gives this signature. */
static inline bool tl_arch_is_emulator(void)
{
	u32 highest, name[3];

	cpuid(X86_HYPERVISOR_LEAF, &highest, &name[0], &name[1], &name[2]);
	return !memcmp(name, "TCGTCGTCGTCG", sizeof(name));
}

static __always_inline unsigned long tl_arch_ip(const struct pt_regs *regs)
{
	return regs->ip;
}

static __always_inline unsigned long tl_arch_sp(const struct pt_regs *regs)
{
	return regs->sp;
}

static inline bool tl_arch_runs_32_bit(const struct pt_regs *regs)
{
	return !user_64bit_mode((struct pt_regs *)regs);
}

#endif
