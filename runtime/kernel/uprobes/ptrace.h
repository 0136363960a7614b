/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Watches debuggers read and write code, by each of the kernel's ways. As such a system call
 * returns, our breakpoints are taken out of what it has read, and debuggers.h is told what it has
 * written. Only a process that traces another counts as a debugger: all others read what is really
 * there.
 */
#ifndef TAPLINE_KERNEL_UPROBES_PTRACE_H
#define TAPLINE_KERNEL_UPROBES_PTRACE_H

#include <linux/ptrace.h>

/* These are the function hooks for arch_ptrace(), /proc/PID/mem and process_vm_readv(). */
void tl_ptrace_hook(struct pt_regs *regs);
void tl_mem_read_hook(struct pt_regs *regs);
void tl_mem_write_hook(struct pt_regs *regs);
void tl_process_vm_read_hook(struct pt_regs *regs);

#endif
