/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * An index from an address space to the processes that use it. The kernel asks a uprobe's filter
 * about every address space that maps the file, and holds up all forks meanwhile, so the answer
 * must take constant time. The kernel has no such index: mm->owner is only one of the users, and
 * exists only with memory cgroups.
 */
#ifndef TAPLINE_KERNEL_USER_MM_INDEX_H
#define TAPLINE_KERNEL_USER_MM_INDEX_H

#include <linux/mm_types.h>
#include <linux/sched.h>

/* A test runs under RCU, and is given the first thread of a process. */
typedef bool tl_process_test(struct task_struct *process, const struct mm_struct *mm,
			     const void *argument);

/*
 * Whether a process that uses @mm passes @test. The caller has an mmget() of its own, and may
 * sleep. A process that has come to share @mm with an older one, as by vfork(), may be left out.
 */
bool tl_mm_index_any(struct mm_struct *mm, tl_process_test *test, const void *argument);
/* Returns @candidate, for mmput(), if a process uses it. It need not be valid. This may sleep. */
struct mm_struct *tl_mm_index_get(const void *candidate);
void tl_mm_index_deinit(void);

/* The caller is under RCU. The first thread may have exited and let go of the address space. */
struct mm_struct *tl_address_space_of(struct task_struct *process);

#endif
