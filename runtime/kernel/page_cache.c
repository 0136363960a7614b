// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A program's string literal is often untouched when it is passed to a system call, so its page is
 * not mapped yet. The file's page is mostly in memory all the same.
 */
#include <linux/highmem.h>
#include <linux/mm.h>
#include <linux/pagemap.h>

#include "memory.h"

/* A mapping that has no private copies of its pages can hold nothing but what the file does. */
static struct page *find_cached_page(struct mm_struct *mm, u64 address)
{
	struct vm_area_struct *area = vma_lookup(mm, address);

	if (!area || !area->vm_file || area->anon_vma || !(area->vm_flags & VM_READ) ||
	    area->vm_flags & (VM_SHARED | VM_SPECIAL | VM_HUGETLB) || !area->vm_ops ||
	    !area->vm_ops->map_pages)
		return NULL;
	return find_get_page(area->vm_file->f_mapping,
			     area->vm_pgoff + ((address - area->vm_start) >> PAGE_SHIFT));
}

static bool read_within_page(struct mm_struct *mm, void *to, u64 address, size_t size)
{
	struct page *page;
	bool is_whole;

	if (tl_guarded_read(to, address, size, true))
		return true;
	page = find_cached_page(mm, address);
	if (!page)
		return false;
	is_whole = PageUptodate(page);
	if (is_whole)
		memcpy_from_page(to, page, offset_in_page(address), size);
	put_page(page);
	return is_whole;
}

bool tl_read_through_page_cache(void *to, u64 address, size_t size)
{
	struct mm_struct *mm = current->mm;
	size_t part;

	if (!mm || !mmap_read_trylock(mm))
		return false;
	for (; size; to += part, address += part, size -= part) {
		part = min_t(size_t, size, PAGE_SIZE - offset_in_page(address));
		if (!read_within_page(mm, to, address, part))
			break;
	}
	mmap_read_unlock(mm);
	return !size;
}
