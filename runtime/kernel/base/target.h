/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the stager says to trace: the process of -x or -c, and the files that hold uprobes. */
#ifndef TAPLINE_KERNEL_BASE_TARGET_H
#define TAPLINE_KERNEL_BASE_TARGET_H

#include <linux/fs.h>
#include <linux/sched.h>

#include "runtime/kernel/base/program.h"

/* Call this in the stager's task. tl_target_deinit() is safe after a failure. */
int tl_target_init(const struct tl_start *start);
void tl_target_deinit(void);

/* Returns NULL if the stager sent no such file. */
struct file *tl_target_program(u32 number);
/* Returns the tl_mapped_inode() of that file, or NULL. */
const struct inode *tl_target_inode(u32 number);

/* On overlayfs, the pages that get mapped belong to the file underneath. */
static inline struct inode *tl_mapped_inode(const struct file *file)
{
	return d_real_inode(file->f_path.dentry);
}

/*
 * Returns the inode of the program that runs in @mm, which may be NULL. The result is only for
 * comparing. It may be called in any context.
 */
const struct inode *tl_program_inode(const struct mm_struct *mm);
bool tl_target_is_program(u32 number, const struct inode *program);
/* Whether @mm is that of the stager, one of its helpers, or the command of -c before its exec. */
bool tl_is_stager(const struct mm_struct *mm);
/* Whether @filter allows @task, which runs @program. With a NULL task, it must name no pid. */
bool tl_process_matches(const struct tl_process_filter *filter, struct task_struct *task,
			const struct inode *program);
/* Whether a file's tables are fetched as soon as @task maps it. */
bool tl_tables_come_early(const struct task_struct *task);

/* Starts to note the target's descendants, until the session ends. */
int tl_target_follow(void);

/*
 * Whether TL_NEED_WHOLE_FAMILY is set and the whole family has exited. The session thread is woken
 * as each member does.
 */
bool tl_target_has_gone(void);

/*
 * This has a bit set for the pid of the target and of each descendant. It is NULL if there is no
 * target.
 */
extern unsigned long *tl_target_family;

/* This needs tl_target_follow(). Without a target, every task is included. */
static __always_inline bool tl_target_includes(const struct task_struct *task)
{
	return !tl_target_family || test_bit(task->tgid, tl_target_family);
}

#endif
