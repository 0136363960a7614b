/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Registers uprobes and reaches their processes' pages. features.c says how kernels differ. */
#ifndef TAPLINE_KERNEL_COMPAT_UPROBES_H
#define TAPLINE_KERNEL_COMPAT_UPROBES_H

#include <asm/syscall.h>
#include <linux/mm.h>
#include <linux/ptrace.h>
#include <linux/sched/coredump.h>
#include <linux/uprobes.h>

struct tl_uprobe {
	struct uprobe_consumer consumer;
	struct uprobe *handle;
	struct inode *inode;
	loff_t offset;
	const void *owner;
};

/* These give a callback its name and parameters. */
#ifdef TL_HAVE_UPROBE_COOKIES
#define TL_UPROBE_HANDLER(name, consumer, regs) \
	name(struct uprobe_consumer *consumer, struct pt_regs *regs, __u64 *cookie)
#else
#define TL_UPROBE_HANDLER(name, consumer, regs) \
	name(struct uprobe_consumer *consumer, struct pt_regs *regs)
#endif

#ifdef TL_HAVE_UPROBE_HANDLES
#define TL_UPROBE_FILTER(name, consumer, mm) \
	name(struct uprobe_consumer *consumer, struct mm_struct *mm)
#else
#define TL_UPROBE_FILTER(name, consumer, mm) \
	name(struct uprobe_consumer *consumer, enum uprobe_filter_ctx context, struct mm_struct *mm)
#endif

/* The caller has set the consumer's callbacks. */
static inline int tl_uprobe_register(struct tl_uprobe *uprobe, struct inode *inode, loff_t offset,
				     loff_t semaphore)
{
#ifdef TL_HAVE_UPROBE_HANDLES
	uprobe->handle = uprobe_register(inode, offset, semaphore, &uprobe->consumer);
	return PTR_ERR_OR_ZERO(uprobe->handle);
#else
	uprobe->inode = inode;
	uprobe->offset = offset;
	return uprobe_register_refctr(inode, offset, semaphore, &uprobe->consumer);
#endif
}

/* The kernel may go on using @uprobe until tl_uprobe_synchronize() returns. */
static inline void tl_uprobe_unregister(struct tl_uprobe *uprobe)
{
#ifdef TL_HAVE_UPROBE_HANDLES
	uprobe_unregister_nosync(uprobe->handle, &uprobe->consumer);
#else
	uprobe_unregister(uprobe->inode, uprobe->offset, &uprobe->consumer);
#endif
}

static inline void tl_uprobe_synchronize(void)
{
#ifdef TL_HAVE_UPROBE_HANDLES
	uprobe_unregister_sync();
#endif
}

/* Says whether no other tracer has a uprobe there. Call it in the filter, during registration. */
static inline bool tl_uprobe_is_alone(const struct tl_uprobe *uprobe)
{
#ifdef TL_HAVE_UPROBE_HANDLES
	return uprobe->consumer.cons_node.next == uprobe->consumer.cons_node.prev;
#else
	return !uprobe->consumer.next;
#endif
}

/*
 * Says whether the caller of a filter holds the mmap_lock. Since Linux 6.12 a filter can also be
 * called after a hit, with no lock, if another tracer has asked to have its breakpoint removed.
 */
static inline bool tl_uprobe_filter_holds_lock(struct mm_struct *mm)
{
	return rwsem_is_locked(&mm->mmap_lock) &&
	       (mm != current->mm || syscall_get_nr(current, current_pt_regs()) >= 0);
}

/*
 * Only if this is true does the kernel look for a uprobe when @mm traps, or remove one from it. The
 * cast is for Linux 6.18, which wrapped the flags in a structure: see commit 12e423ba4eae ("mm:
 * convert core mm to mm_flags_*() accessors").
 */
static inline bool tl_may_have_uprobes(const struct mm_struct *mm)
{
	return test_bit(MMF_HAS_UPROBES, (const unsigned long *)&mm->flags);
}

/* The caller holds the mmap_lock of @mm. Returns a page for put_page(), or NULL. */
static inline struct page *tl_get_remote_page(struct mm_struct *mm, unsigned long address,
					      unsigned int flags)
{
	struct page *page;

#ifdef TL_HAVE_GUP_WITHOUT_VMAS
	return get_user_pages_remote(mm, address, 1, flags, &page, NULL) == 1 ? page : NULL;
#else
	return get_user_pages_remote(mm, address, 1, flags, &page, NULL, NULL) == 1 ? page : NULL;
#endif
}

#endif
