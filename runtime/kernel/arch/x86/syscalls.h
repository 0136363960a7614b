/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The x86-64 definitions for ../syscalls.h. */
#ifndef TAPLINE_KERNEL_ARCH_X86_SYSCALLS_H
#define TAPLINE_KERNEL_ARCH_X86_SYSCALLS_H

#include <asm/prctl.h>
#include <asm/syscall.h>
#include <linux/compat.h>

#define TL_ARCH_SYSCALL_SYMBOL(name) "__x64_sys_" #name

#define TL_ARCH_PRCTL_CODES                                                     \
	ONE(ARCH_SET_GS), ONE(ARCH_SET_FS), ONE(ARCH_GET_FS), ONE(ARCH_GET_GS), \
		ONE(ARCH_GET_CPUID), ONE(ARCH_SET_CPUID)
#define TL_ARCH_KEXEC_FLAGS FIELD(KEXEC_ARCH_X86_64, KEXEC_ARCH_MASK)
#define TL_ARCH_MAP_FLAGS FLAG(MAP_32BIT)
#define TL_ARCH_PTRACE_REQUESTS \
	ONE(PTRACE_GETREGS), ONE(PTRACE_SETREGS), ONE(PTRACE_GETFPREGS), ONE(PTRACE_SETFPREGS)

#define X86_OFFSET(name) offsetof(struct pt_regs, name)

static __always_inline bool tl_arch_in_compat_syscall(void)
{
	return in_ia32_syscall();
}

static __always_inline unsigned long *tl_arch_syscall_word(struct pt_regs *regs, bool is_compat,
							   u32 word)
{
	static const u8 offsets[2][6] = {
		{ X86_OFFSET(di), X86_OFFSET(si), X86_OFFSET(dx), X86_OFFSET(r10), X86_OFFSET(r8),
		  X86_OFFSET(r9) },
		{ X86_OFFSET(bx), X86_OFFSET(cx), X86_OFFSET(dx), X86_OFFSET(si), X86_OFFSET(di),
		  X86_OFFSET(bp) },
	};

	return (void *)regs + offsets[is_compat][word];
}

static __always_inline void tl_arch_copy_syscall_words(const struct pt_regs *regs, s64 *words)
{
	words[0] = regs->di;
	words[1] = regs->si;
	words[2] = regs->dx;
	words[3] = regs->r10;
	words[4] = regs->r8;
	words[5] = regs->r9;
}

static __always_inline long tl_arch_syscall_number(const struct pt_regs *regs)
{
	return regs->orig_ax;
}

#endif
