/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * From an address space to the processes that use it, in constant time. The kernel asks a uprobe's
 * filter about every address space that maps the file, and holds up all forks meanwhile. It has no
 * such index: mm->owner is only one of the users, and only with memory cgroups.
 */
#ifndef TAPLINE_KERNEL_USER_CENSUS_H
#define TAPLINE_KERNEL_USER_CENSUS_H

#include <linux/mm_types.h>
#include <linux/sched.h>

/* Runs under RCU, with the first thread of a process. */
typedef bool tl_process_test(struct task_struct *process, const struct mm_struct *mm,
			     const void *argument);

/*
 * May sleep. Whether a process that uses @mm passes @test; the caller has an mmget() of its own. A
 * process that has come to share @mm with an older one, as by vfork(), may be left out.
 */
bool tl_census_any(struct mm_struct *mm, tl_process_test *test, const void *argument);
/* May sleep. @candidate need not be valid. If a process uses it, returns it, for mmput(). */
struct mm_struct *tl_census_get(const void *candidate);
void tl_census_deinit(void);

/* Under RCU. Its first thread may have exited, and let go of it. */
struct mm_struct *tl_address_space_of(struct task_struct *process);

#endif
