/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds, reads and writes a breakpoint's place in a process. The caller holds its mmap_lock. */
#ifndef TAPLINE_KERNEL_UPROBES_PATCHING_H
#define TAPLINE_KERNEL_UPROBES_PATCHING_H

#include <linux/mm.h>

#include "runtime/kernel/uprobes/breakpoints.h"

/* dlmopen() has this many namespaces. */
#define TL_MOST_COPIES 16

/* Where a process has mapped one place in a file. */
struct tl_copies {
	unsigned long code[TL_MOST_COPIES]; /* the addresses that it can run */
	u32 count;
	bool is_also_data; /* it has a mapping that it can only read */
};

/* Whether the kernel would put a uprobe in @vma. */
static inline bool tl_vma_takes_uprobes(const struct vm_area_struct *vma)
{
	return vma->vm_file &&
	       (vma->vm_flags & (VM_MAYEXEC | VM_WRITE | VM_MAYSHARE | VM_HUGETLB)) == VM_MAYEXEC;
}

static inline u64 tl_offset_in_vma(const struct vm_area_struct *vma, unsigned long address)
{
	return address - vma->vm_start + ((u64)vma->vm_pgoff << PAGE_SHIFT);
}

void tl_find_copies(struct mm_struct *mm, const struct tl_breakpoint *breakpoint,
		    struct tl_copies *copies);
/* Returns the VMA that has the breakpoint's place at @address, or NULL. */
struct vm_area_struct *tl_vma_of_copy(struct mm_struct *mm, const struct tl_breakpoint *breakpoint,
				      unsigned long address);

/* The bytes must lie in one page. */
bool tl_read_code(struct mm_struct *mm, unsigned long address, u8 *to, size_t size);
/* Whether a breakpoint instruction is at @address, whoever put it there. */
bool tl_is_trap_at(struct mm_struct *mm, unsigned long address);
/* Leaves the page alone if it has that byte already. Returns whether it has changed it. */
bool tl_patch_code(struct mm_struct *mm, unsigned long address, u8 byte);

#endif
