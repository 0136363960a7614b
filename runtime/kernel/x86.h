/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the runtime knows of x86-64 instructions. */
#ifndef TAPLINE_X86_H
#define TAPLINE_X86_H

#include <asm/msr.h>
#include <asm/pgtable.h>
#include <asm/tsc.h>
#include <linux/kprobes.h>
#include <linux/uaccess.h>

#include "../abi.h"

#define X86_ENDBR_BYTES 4
#define X86_CALL_OPCODE 0xe8
#define X86_INT3_OPCODE 0xcc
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

/* ioremap() takes addresses where vmalloc() does, and the interrupt controllers have fixed ones. */
static __always_inline bool tl_arch_may_be_device(u64 address)
{
	return address >= VMALLOC_START && (address < VMEMMAP_START || address >= MODULES_END);
}

static inline bool tl_arch_is_uncached(unsigned long address)
{
	unsigned int level;
	const pte_t *entry = lookup_address(address, &level);

	return entry && pte_flags(*entry) & (_PAGE_PCD | _PAGE_PWT);
}

/* endbr64, or one of the two fillers with which the kernel seals an unused one. */
static inline bool tl_x86_is_landing_pad(const u8 *code)
{
	return !memcmp(code, "\xf3\x0f\x1e\xfa", X86_ENDBR_BYTES) ||
	       !memcmp(code, "\x66\x0f\x1f\x00", X86_ENDBR_BYTES) ||
	       !memcmp(code, "\x0f\x1f\x40\xd6", X86_ENDBR_BYTES);
}

/* Where @function seems to have its ftrace call, active or not, or 0. Only ftrace can be sure. */
static inline unsigned long tl_arch_ftrace_site(unsigned long function)
{
	static const u8 nop[] = { 0x0f, 0x1f, 0x44, 0x00, 0x00 };
	u8 code[X86_ENDBR_BYTES + sizeof(nop)];
	size_t offset;

	if (copy_from_kernel_nofault(code, (const void *)function, sizeof(code)))
		return 0;
	offset = tl_x86_is_landing_pad(code) ? X86_ENDBR_BYTES : 0;
	if (code[offset] == X86_CALL_OPCODE || !memcmp(code + offset, nop, sizeof(nop)))
		return function + offset;
	return 0;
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

/* A kprobe's own flags never say so. */
static inline bool tl_arch_is_optimised(const struct kprobe *kprobe)
{
	return READ_ONCE(*kprobe->addr) != X86_INT3_OPCODE;
}

static inline bool tl_arch_is_emulated(const struct kprobe *kprobe)
{
	return kprobe->ainsn.emulate_op;
}

/*
 * Defines tl_pass_NAME() with a place for a kprobe, for three names.
 * The kernel cannot optimise the first two, because a jump leads to the instruction after the
 * probe.
 */
#define TL_DEFINE_KPROBE_SUBJECTS()                                                      \
	X86_KPROBE_SUBJECT(stepped, "test %%rsp, %%rsp; jz 1f", "mov %%eax, %%eax; 1:"); \
	X86_KPROBE_SUBJECT(emulated, "", "jmp 1f; 1:");                                  \
	X86_KPROBE_SUBJECT(optimisable, "", "mov $0, %%eax")

/* By its distance, since objtool objects to a pointer into the middle of a function. */
#define TL_KPROBE_SUBJECT(name) ((void *)tl_pass_##name + tl_##name##_distance)

#define X86_KPROBE_SUBJECT(name, before, probed)                                             \
	extern const u8 tl_##name##_distance;                                                \
	static noinline __noclone void tl_pass_##name(void)                                  \
	{                                                                                    \
		asm volatile(before "\n2: " probed "\nmov $0, %%eax\n.pushsection .rodata\n" \
				    "tl_" #name "_distance: .byte 2b - tl_pass_" #name       \
				    "\n.popsection" ::                                       \
					    : "eax", "cc");                                  \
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
