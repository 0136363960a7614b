/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Some servers move their code onto huge pages: they copy it to anonymous memory, and put that in
 * its place. The copy has our breakpoints, but the kernel knows of no uprobe there, and would kill
 * the program at the first. So they are taken out again, and counted as lost.
 */
#ifndef TAPLINE_KERNEL_UPROBES_COPIED_CODE_H
#define TAPLINE_KERNEL_UPROBES_COPIED_CODE_H

#include <linux/ptrace.h>

/* Tells, from a function hook, that the memory at @address may be about to become such a copy. */
void tl_check_copied_code(unsigned long address);

/* This is the function hook for mremap(). */
void tl_mremap_hook(struct pt_regs *regs);

#endif
