/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The x86-64 definitions for ../memory.h. */
#ifndef TAPLINE_KERNEL_ARCH_X86_MEMORY_H
#define TAPLINE_KERNEL_ARCH_X86_MEMORY_H

#include <asm/e820/types.h>
#include <asm/vsyscall.h>
#include <linux/mm.h>
#include <linux/uaccess.h>

static __always_inline bool tl_arch_is_kernel_address(u64 address)
{
	return address >= -BIT_ULL(__VIRTUAL_MASK_SHIFT) && address < VSYSCALL_ADDR - sizeof(u64);
}

/* The kernel maps video memory and ROMs as if they were RAM. A read can start just below them. */
static __always_inline bool tl_x86_is_legacy_hole(u64 address)
{
	return address - (PAGE_OFFSET + ISA_START_ADDRESS - PAGE_SIZE) <
	       ISA_END_ADDRESS - ISA_START_ADDRESS + PAGE_SIZE;
}

/* ioremap() takes addresses where vmalloc() does, and the interrupt controllers have fixed ones. */
static __always_inline bool tl_arch_may_be_device(u64 address)
{
	return tl_x86_is_legacy_hole(address) ||
	       (address >= VMALLOC_START && (address < VMEMMAP_START || address >= MODULES_END));
}

/* Each entry is read once, since another CPU may be changing it. */
static inline u64 tl_x86_user_page_flags(struct mm_struct *mm, unsigned long address)
{
	pgd_t pgd = READ_ONCE(*pgd_offset(mm, address));
	p4d_t p4d;
	pud_t pud;
	pmd_t pmd;

	if (!pgd_present(pgd))
		return 0;
	p4d = READ_ONCE(*p4d_offset(&pgd, address));
	if (!p4d_present(p4d))
		return 0;
	pud = READ_ONCE(*pud_offset(&p4d, address));
	if (!pud_present(pud) || pud_leaf(pud))
		return pud_flags(pud);
	pmd = READ_ONCE(*pmd_offset(&pud, address));
	if (!pmd_present(pmd) || pmd_leaf(pmd))
		return pmd_flags(pmd);
	return pte_flags(READ_ONCE(*pte_offset_kernel(&pmd, address)));
}

static inline u64 tl_x86_kernel_page_flags(unsigned long address)
{
	unsigned int level;
	const pte_t *entry = lookup_address(address, &level);

	return entry ? pte_flags(*entry) : 0;
}

static inline bool tl_arch_is_device(struct mm_struct *mm, unsigned long address)
{
	u64 flags = mm ? tl_x86_user_page_flags(mm, address) : tl_x86_kernel_page_flags(address);

	if (!mm && tl_x86_is_legacy_hole(address))
		return address >= PAGE_OFFSET + ISA_START_ADDRESS;
	return flags & _PAGE_PRESENT && flags & (_PAGE_PCD | _PAGE_PWT);
}

/* Unlike copy_from_user_nofault(), this takes no lock to check a vmalloc destination. */
static __always_inline bool tl_arch_read_user(void *to, u64 address, size_t size)
{
	return !copy_from_user_nmi(to, (const void __user *)address, size);
}

#endif
