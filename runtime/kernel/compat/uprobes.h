/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Linux 6.12 made uprobe_register() return a handle, split unregistering from waiting, and took an
 * argument from the filter. 6.13 gave handlers another argument.
 */
#ifndef TAPLINE_COMPAT_UPROBES_H
#define TAPLINE_COMPAT_UPROBES_H

#include <asm/syscall.h>
#include <linux/mm.h>
#include <linux/ptrace.h>
#include <linux/sched/coredump.h>
#include <linux/uprobes.h>

struct tl_uprobe {
#ifndef TL_WITHOUT_user_code
	struct uprobe_consumer consumer;
#endif
	struct uprobe *handle;
	struct inode *inode;
	loff_t offset;
	const void *owner;
};

/* The includer defines these. */
static __always_inline void tl_uprobe_hit(struct tl_uprobe *uprobe, struct pt_regs *regs);
static bool tl_uprobe_wants(const struct tl_uprobe *uprobe, struct mm_struct *mm);

/*
 * Only then does the kernel look for a uprobe when @mm traps, or take one out of it. Linux 6.18
 * wrapped the flags in a structure.
 */
static inline bool tl_may_have_uprobes(const struct mm_struct *mm)
{
	return test_bit(MMF_HAS_UPROBES, (const unsigned long *)&mm->flags);
}

#define GET_PAGES_IF_IT_FITS(pointer)                                                              \
	__builtin_choose_expr(__same_type(pointer, &get_user_pages_remote), get_user_pages_remote, \
			      NULL)

/* Under its mmap_lock. For put_page(), or NULL. Linux 6.5 took the argument for the areas away. */
static inline struct page *tl_get_remote_page(struct mm_struct *mm, unsigned long address,
					      unsigned int flags)
{
	long (*with_areas)(struct mm_struct *, unsigned long, unsigned long, unsigned int,
			   struct page **, struct vm_area_struct **,
			   int *) = GET_PAGES_IF_IT_FITS(with_areas);
	long (*without_areas)(struct mm_struct *, unsigned long, unsigned long, unsigned int,
			      struct page **, int *) = GET_PAGES_IF_IT_FITS(without_areas);
	struct page *page;
	long count;

	BUILD_BUG_ON(!__same_type(with_areas, &get_user_pages_remote) &&
		     !__same_type(without_areas, &get_user_pages_remote));
	count = with_areas ? with_areas(mm, address, 1, flags, &page, NULL, NULL) :
			     without_areas(mm, address, 1, flags, &page, NULL);
	return count == 1 ? page : NULL;
}

/*
 * In a filter. Since Linux 6.12 it can also be called after a hit, with no lock, if another tracer
 * has asked to have its breakpoint removed.
 */
static inline bool tl_uprobe_filter_holds_lock(struct mm_struct *mm)
{
	return rwsem_is_locked(&mm->mmap_lock) &&
	       (mm != current->mm || syscall_get_nr(current, current_pt_regs()) >= 0);
}

/* The kernel does not export the address of uretprobes' trampoline, but it starts a page. */
static inline bool tl_may_be_trampoline(unsigned long address)
{
	return address && PAGE_ALIGNED(address);
}

#ifdef TL_WITHOUT_user_code

static inline int tl_uprobe_register(struct tl_uprobe *uprobe, struct inode *inode, loff_t offset,
				     loff_t semaphore, bool is_heeded)
{
	return -EOPNOTSUPP;
}

static inline void tl_uprobe_unregister(struct tl_uprobe *uprobe)
{
}

static inline void tl_uprobe_synchronize(void)
{
}

static inline bool tl_uprobe_is_alone(const struct tl_uprobe *uprobe)
{
	return true;
}

static inline unsigned long tl_uprobe_unstep(unsigned long address)
{
	return address;
}

static inline unsigned long tl_true_return_address(unsigned long slot, unsigned long stored)
{
	return stored;
}

#else

/* The kernel steps a copy of a probed instruction. This leads from there to the original. */
static inline unsigned long tl_uprobe_unstep(unsigned long address)
{
	const struct uprobe_task *stepping = current->utask;

	if (stepping && stepping->active_uprobe && address - stepping->xol_vaddr < MAX_UINSN_BYTES)
		return stepping->vaddr + (address - stepping->xol_vaddr);
	return address;
}

/*
 * What the current thread's call pushed at @slot, which now holds @stored. Another tracer's
 * uretprobe puts its trampoline there, and keeps the original.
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

static inline int uprobe_handler_of_two(struct uprobe_consumer *consumer, struct pt_regs *regs)
{
	tl_uprobe_hit(container_of(consumer, struct tl_uprobe, consumer), regs);
	return 0;
}

static inline int uprobe_handler_of_three(struct uprobe_consumer *consumer, struct pt_regs *regs,
					  __u64 *data)
{
	return uprobe_handler_of_two(consumer, regs);
}

static inline int uprobe_ignorer_of_two(struct uprobe_consumer *consumer, struct pt_regs *regs)
{
	return 0;
}

static inline int uprobe_ignorer_of_three(struct uprobe_consumer *consumer, struct pt_regs *regs,
					  __u64 *data)
{
	return 0;
}

#define UPROBE_HANDLER(consumer, is_heeded)                                                \
	__builtin_choose_expr(__same_type((consumer).handler, &uprobe_handler_of_two),     \
			      (is_heeded) ? uprobe_handler_of_two : uprobe_ignorer_of_two, \
			      (is_heeded) ? uprobe_handler_of_three : uprobe_ignorer_of_three)

#ifdef EXPORTS_uprobe_unregister_nosync

static inline bool uprobe_filter(struct uprobe_consumer *consumer, struct mm_struct *mm)
{
	return tl_uprobe_wants(container_of(consumer, struct tl_uprobe, consumer), mm);
}

static inline int tl_uprobe_register(struct tl_uprobe *uprobe, struct inode *inode, loff_t offset,
				     loff_t semaphore, bool is_heeded)
{
	uprobe->consumer.handler = UPROBE_HANDLER(uprobe->consumer, is_heeded);
	uprobe->consumer.filter = uprobe_filter;
	uprobe->handle = uprobe_register(inode, offset, semaphore, &uprobe->consumer);
	return PTR_ERR_OR_ZERO(uprobe->handle);
}

static inline void tl_uprobe_unregister(struct tl_uprobe *uprobe)
{
	uprobe_unregister_nosync(uprobe->handle, &uprobe->consumer);
}

static inline void tl_uprobe_synchronize(void)
{
	uprobe_unregister_sync();
}

/* In its filter, while it is being registered: whether no other tracer has a uprobe there. */
static inline bool tl_uprobe_is_alone(const struct tl_uprobe *uprobe)
{
	return uprobe->consumer.cons_node.next == uprobe->consumer.cons_node.prev;
}

#else

static inline bool uprobe_filter(struct uprobe_consumer *consumer, enum uprobe_filter_ctx context,
				 struct mm_struct *mm)
{
	return tl_uprobe_wants(container_of(consumer, struct tl_uprobe, consumer), mm);
}

static inline int tl_uprobe_register(struct tl_uprobe *uprobe, struct inode *inode, loff_t offset,
				     loff_t semaphore, bool is_heeded)
{
	uprobe->consumer.handler = UPROBE_HANDLER(uprobe->consumer, is_heeded);
	uprobe->consumer.filter = uprobe_filter;
	uprobe->inode = inode;
	uprobe->offset = offset;
	return uprobe_register_refctr(inode, offset, semaphore, &uprobe->consumer);
}

static inline void tl_uprobe_unregister(struct tl_uprobe *uprobe)
{
	uprobe_unregister(uprobe->inode, uprobe->offset, &uprobe->consumer);
}

static inline void tl_uprobe_synchronize(void)
{
}

static inline bool tl_uprobe_is_alone(const struct tl_uprobe *uprobe)
{
	return !uprobe->consumer.next;
}

#endif /* EXPORTS_uprobe_unregister_nosync */
#endif /* TL_WITHOUT_user_code */

#endif
