/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What probes in the kernel's code need to know of x86-64. */
#ifndef TAPLINE_KERNEL_ARCH_X86_KPROBES_H
#define TAPLINE_KERNEL_ARCH_X86_KPROBES_H

#include <linux/kprobes.h>

#include "runtime/kernel/arch/x86/cpu.h"

#define X86_ENDBR_BYTES 4
#define X86_INT3_OPCODE 0xcc
#define X86_CS_PREFIX 0x2e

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
 * The kernel emulates a probed call as if it had five bytes, so one with a prefix returns into its
 * own last byte. A retpoline through r8 to r15 is such a call, unless it was patched at boot.
 */
static inline bool tl_arch_would_emulate_wrongly(unsigned long address)
{
	u8 code[2];

	return !copy_from_kernel_nofault(code, (const void *)address, sizeof(code)) &&
	       code[0] == X86_CS_PREFIX && code[1] == X86_CALL_OPCODE;
}

/* A kprobe's own flags never say so. */
static inline bool tl_arch_is_optimised(const struct kprobe *kprobe)
{
	return READ_ONCE(*kprobe->addr) != X86_INT3_OPCODE;
}

/*
 * In its handler: whether a second trap will follow. None does if the instruction is emulated or
 * boosted, or while the probe waits for the optimiser and already runs its detour. That flag is on
 * the kernel's aggregate, which follows the first kprobe that was registered at the address.
 */
static inline bool tl_arch_is_stepped(const struct kprobe *kprobe)
{
	const struct kprobe *next = list_entry_rcu(kprobe->list.next, struct kprobe, list);

	return !kprobe->ainsn.emulate_op && !kprobe->ainsn.boostable &&
	       !(READ_ONCE(next->flags) & KPROBE_FLAG_OPTIMIZED);
}

/*
 * Defines tl_pass_NAME() with a place for a kprobe, for three names.
 * The kernel cannot optimise the first two, because a jump leads to the instruction after the
 * probe. The prefix keeps a kernel without preemption from boosting the first.
 */
#define TL_DEFINE_KPROBE_SAMPLES()                                                         \
	X86_KPROBE_SAMPLE(stepped, "test %%rsp, %%rsp; jz 1f", "cs mov %%eax, %%eax; 1:"); \
	X86_KPROBE_SAMPLE(emulated, "", "jmp 1f; 1:");                                     \
	X86_KPROBE_SAMPLE(optimisable, "", "mov $0, %%eax")

/* By its distance, since objtool objects to a pointer into the middle of a function. */
#define TL_KPROBE_SAMPLE(name) ((void *)tl_pass_##name + tl_##name##_distance)

#define X86_KPROBE_SAMPLE(name, before, probed)                                              \
	extern const u8 tl_##name##_distance;                                                \
	static noinline __noclone void tl_pass_##name(void)                                  \
	{                                                                                    \
		asm volatile(before "\n2: " probed "\nmov $0, %%eax\n.pushsection .rodata\n" \
				    "tl_" #name "_distance: .byte 2b - tl_pass_" #name       \
				    "\n.popsection" ::                                       \
					    : "eax", "cc");                                  \
	}

#endif
