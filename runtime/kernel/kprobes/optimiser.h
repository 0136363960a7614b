/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Keeps clear of two faults in the kernel's optimiser of kprobes. */
#ifndef TAPLINE_KERNEL_KPROBES_OPTIMISER_H
#define TAPLINE_KERNEL_KPROBES_OPTIMISER_H

#include <linux/kprobes.h>

#define TL_KPROBE_REMOVAL_TIMEOUT (2 * HZ)

/*
 * Whether registering a kprobe at @address could oops. can_optimize() decodes the whole function,
 * and by kallsyms a module's last one runs to the end of its page. If the last instruction that it
 * sees in the padding crosses into a guard page, as it can since Linux 6.4, the read faults.
 */
bool tl_optimiser_would_overrun(unsigned long address);

/*
 * An optimised kprobe is removed a moment after it is unregistered. If its module goes meanwhile,
 * kill_optimized_kprobe() strands it, and the kernel warns at the next probe there. The caller
 * keeps the module from going. Another tracer's probe there makes this wait until @deadline.
 */
void tl_optimiser_await_removal(const struct kprobe *kprobe, unsigned long deadline);

#endif
