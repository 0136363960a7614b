/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Undoes what uprobes, ours or another tracer's, do to the current thread's addresses. */
#ifndef TAPLINE_KERNEL_COMPAT_UPROBE_TASK_H
#define TAPLINE_KERNEL_COMPAT_UPROBE_TASK_H

#include <linux/mm.h>
#include <linux/sched.h>
#include <linux/uprobes.h>

/* The kernel does not export the address of uretprobes' trampoline, but it starts a page. */
static inline bool tl_may_be_trampoline(unsigned long address)
{
	return address && PAGE_ALIGNED(address);
}

#ifdef TL_WITHOUT_user_code
#define tl_uprobe_unstep(address) (address)
#define tl_true_return_address(slot, stored) (stored)
#else
/* The kernel steps a copy of a probed instruction. This maps an address there to the original. */
static inline unsigned long tl_uprobe_unstep(unsigned long address)
{
	const struct uprobe_task *stepping = current->utask;

	if (stepping && stepping->active_uprobe && address - stepping->xol_vaddr < MAX_UINSN_BYTES)
		return stepping->vaddr + (address - stepping->xol_vaddr);
	return address;
}

/*
 * Returns the address that the current thread's call saved at @slot, which now holds @stored.
 * Another tracer's uretprobe puts its trampoline there, and keeps the original.
 */
static inline unsigned long tl_true_return_address(unsigned long slot, unsigned long stored)
{
	if (likely(!tl_may_be_trampoline(stored)) || !current->utask)
		return stored;
	for (const struct return_instance *call = current->utask->return_instances; call;
	     call = call->next) {
		if (call->stack == slot)
			return call->orig_ret_vaddr;
	}
	return stored;
}
#endif

#endif
