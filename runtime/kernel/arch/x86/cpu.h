/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the runtime knows of x86-64 instructions. */
#ifndef TAPLINE_KERNEL_ARCH_X86_CPU_H
#define TAPLINE_KERNEL_ARCH_X86_CPU_H

#include <asm/e820/types.h>
#include <asm/msr.h>
#include <asm/tsc.h>
#include <linux/mm.h>
#include <linux/uaccess.h>

#include "runtime/abi/abi.h"
#include "runtime/kernel/compat/moved.h"

#define X86_CALL_OPCODE 0xe8
#define X86_HYPERVISOR_LEAF 0x40000000

/* As the flags of raw_local_irq_restore(). */
#define TL_INTERRUPTS_ON X86_EFLAGS_IF

/* Each is one instruction, which no NMI can divide, and a barrier to the compiler. */
static __always_inline void tl_arch_complement(s32 *number)
{
	asm volatile("notl %0" : "+m"(*number)::"memory");
}

/* Returns whether the result is negative. */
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

/* What a function that does only this takes, with a loop that calls it. */
#define TL_ARCH_SAVING_INSTRUCTIONS 14

static __always_inline void tl_arch_save_registers(void)
{
	asm volatile("" ::: "rbx", "r12", "r13", "r14", "r15");
}

/* What the kernel runs for that trap. */
#define TL_ARCH_TRAP_INSTRUCTIONS 450

/* A general protection fault. The kernel would warn of one in __get_kernel_nofault(). */
static __always_inline void tl_arch_take_trap(void)
{
	asm volatile("1: cmpb $0, (%0)\n2:\n" _ASM_EXTABLE(1b, 2b)::"r"(BIT_ULL(63)) : "cc");
}

/* Video memory and ROMs, which the kernel maps as if they were RAM. A read can start just below. */
static __always_inline bool tl_x86_is_legacy_hole(u64 address)
{
	return address - (PAGE_OFFSET + ISA_START_ADDRESS - PAGE_SIZE) <
	       ISA_END_ADDRESS - ISA_START_ADDRESS + PAGE_SIZE;
}

/* ioremap() takes addresses where vmalloc() does, and the interrupt controllers have fixed ones. */
static __always_inline bool tl_arch_may_be_device(u64 address)
{
	return tl_x86_is_legacy_hole(address) ||
	       (address >= VMALLOC_START && (address < VMEMMAP_START || address >= MODULES_END));
}

/* Interrupts are off. Each entry is read once, since another CPU may be changing it. */
static inline u64 tl_x86_user_page_flags(struct mm_struct *mm, unsigned long address)
{
	pgd_t pgd = READ_ONCE(*pgd_offset(mm, address));
	p4d_t p4d;
	pud_t pud;
	pmd_t pmd;

	if (!pgd_present(pgd))
		return 0;
	p4d = READ_ONCE(*p4d_offset(&pgd, address));
	if (!p4d_present(p4d))
		return 0;
	pud = READ_ONCE(*pud_offset(&p4d, address));
	if (!pud_present(pud) || pud_leaf(pud))
		return pud_flags(pud);
	pmd = READ_ONCE(*pmd_offset(&pud, address));
	if (!pmd_present(pmd) || pmd_leaf(pmd))
		return pmd_flags(pmd);
	return pte_flags(READ_ONCE(*pte_offset_kernel(&pmd, address)));
}

static inline u64 tl_x86_kernel_page_flags(unsigned long address)
{
	unsigned int level;
	const pte_t *entry = lookup_address(address, &level);

	return entry ? pte_flags(*entry) : 0;
}

/* Interrupts are off. @mm is NULL for an address in the kernel. */
static inline bool tl_arch_is_device(struct mm_struct *mm, unsigned long address)
{
	u64 flags = mm ? tl_x86_user_page_flags(mm, address) : tl_x86_kernel_page_flags(address);

	if (!mm && tl_x86_is_legacy_hole(address))
		return address >= PAGE_OFFSET + ISA_START_ADDRESS;
	return flags & _PAGE_PRESENT && flags & (_PAGE_PCD | _PAGE_PWT);
}

/*
 * Whether a conditional jump would be taken. Each odd condition is the opposite of the one before.
 */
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

#define X86_CLASSIFIED_BYTES 4

/* How arch/x86/kernel/uprobes.c runs the instruction that starts with these bytes. */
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

/* Whether this is QEMU without KVM. */
static inline bool tl_arch_is_emulator(void)
{
	u32 highest, name[3];

	cpuid(X86_HYPERVISOR_LEAF, &highest, &name[0], &name[1], &name[2]);
	return !memcmp(name, "TCGTCGTCGTCG", sizeof(name));
}

#endif
