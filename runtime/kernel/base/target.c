// SPDX-License-Identifier: GPL-2.0-or-later
/* Holds the probed files open, and follows the target's descendants as they fork and exit. */
#include <linux/file.h>
#include <linux/pid.h>
#include <linux/pid_namespace.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "runtime/abi/site_data.h"
#include "runtime/kernel/base/state.h"
#include "runtime/kernel/base/target.h"
#include "runtime/kernel/base/tasks.h"

#define MOST_PROGRAMS 65536

s32 tl_target_pid;
unsigned long *tl_target_family __read_mostly;

static struct {
	struct file **programs;
	u32 program_count;
	const struct inode *stager; /* only ever compared */
	struct pid_namespace *pids; /* the stager's, which it keeps alive */
	bool ends_with_family;
} target;

/* Scripts see pids as the initial namespace numbers them. */
static int resolve_target(pid_t number)
{
	struct task_struct *task;

	rcu_read_lock();
	task = pid_task(find_vpid(number), PIDTYPE_PID);
	if (task)
		tl_target_pid = task->tgid;
	rcu_read_unlock();
	return task ? 0 : -ESRCH;
}

static bool is_readable_file(const struct file *file)
{
	return S_ISREG(file_inode(file)->i_mode) && file->f_mode & FMODE_READ;
}

static int take_programs(const s32 __user *fds, u32 count)
{
	if (count > MOST_PROGRAMS)
		return -E2BIG;
	target.programs = kvcalloc(count, sizeof(*target.programs), GFP_KERNEL);
	if (!target.programs)
		return -ENOMEM;
	for (; target.program_count < count; target.program_count++) {
		s32 fd;

		if (get_user(fd, fds + target.program_count))
			return -EFAULT;
		target.programs[target.program_count] = fget(fd);
		if (!target.programs[target.program_count])
			return -EBADF;
		if (!is_readable_file(target.programs[target.program_count])) {
			fput(target.programs[target.program_count]);
			return -EBADF;
		}
	}
	return 0;
}

static void note_exit(struct task_struct *task)
{
	if (tl_target_includes(task) && tl_is_last_thread(task))
		tl_session_wake();
}

static struct tl_task_hooks exit_hooks = { .exit = note_exit };

/* The stager may itself have come from the target. */
static bool descends_from_target(const struct task_struct *task)
{
	while (task->pid && task->tgid != tl_target_pid && task->tgid != current->tgid)
		task = rcu_dereference(task->real_parent);
	return task->tgid == tl_target_pid;
}

static int watch_whole_family(void)
{
	struct task_struct *process;
	int err = tl_target_follow();

	if (err)
		return err;
	rcu_read_lock();
	for_each_process(process) {
		if (descends_from_target(process))
			set_bit(process->tgid, tl_target_family);
	}
	rcu_read_unlock();
	err = tl_task_hooks_register(&exit_hooks);
	target.ends_with_family = !err;
	tl_session_wake();
	return err;
}

bool tl_target_has_gone(void)
{
	struct task_struct *process;
	bool has_gone = target.ends_with_family;

	rcu_read_lock();
	for_each_process(process) {
		has_gone = has_gone && (!tl_target_includes(process) || tl_is_last_thread(process));
		if (!has_gone)
			break;
	}
	rcu_read_unlock();
	return has_gone;
}

int tl_target_init(const struct tl_start *start)
{
	int err = start->target ? resolve_target(start->target) : 0;

	target.stager = tl_program_inode(current->mm);
	target.pids = task_active_pid_ns(current);
	if (!err && tl_program.needs & TL_NEED_FAMILY)
		err = tl_target_follow();
	if (!err && tl_program.needs & TL_NEED_WHOLE_FAMILY && tl_target_pid)
		err = watch_whole_family();
	return err ?: take_programs(u64_to_user_ptr(start->program_fds), start->program_count);
}

struct file *tl_target_program(u32 number)
{
	return number < target.program_count ? target.programs[number] : NULL;
}

const struct inode *tl_target_inode(u32 number)
{
	return number < target.program_count ? tl_mapped_inode(target.programs[number]) : NULL;
}

/* A program that has been run has the inode of the file that was named, even on overlayfs. */
const struct inode *tl_program_inode(const struct mm_struct *mm)
{
	const struct inode *inode;
	struct file *program;

	rcu_read_lock_sched_notrace();
	program = mm ? rcu_dereference_raw(mm->exe_file) : NULL;
	inode = program ? file_inode(program) : NULL;
	rcu_read_unlock_sched_notrace();
	return inode;
}

bool tl_target_is_program(u32 number, const struct inode *program)
{
	return number < target.program_count && file_inode(target.programs[number]) == program;
}

bool tl_is_stager(const struct mm_struct *mm)
{
	return mm && tl_program_inode(mm) == target.stager;
}

bool tl_process_matches(const struct tl_process_filter *filter, struct task_struct *task,
			const struct inode *program)
{
	return (filter->program == TL_ANY_PROGRAM ||
		tl_target_is_program(filter->program, program)) &&
	       (!filter->pid || (task && task_tgid_nr_ns(task, target.pids) == filter->pid));
}

bool tl_tables_come_early(const struct task_struct *task)
{
	return tl_target_pid ? tl_target_includes(task) : tl_program.needs & TL_NEED_EARLY_TABLES;
}

/* Every new process passes here before it runs, so a reused pid never keeps an old bit. */
static void note_fork(struct task_struct *parent, struct task_struct *child)
{
	assign_bit(child->pid, tl_target_family, tl_target_includes(parent));
}

static struct tl_task_hooks family_hooks = { .fork = note_fork };

int tl_target_follow(void)
{
	if (!tl_target_pid || tl_target_family)
		return 0;
	tl_target_family = vzalloc(PID_MAX_LIMIT / BITS_PER_BYTE);
	if (!tl_target_family)
		return -ENOMEM;
	set_bit(tl_target_pid, tl_target_family);
	return tl_task_hooks_register(&family_hooks);
}

void tl_target_deinit(void)
{
	tl_task_hooks_unregister(&exit_hooks);
	tl_task_hooks_unregister(&family_hooks);
	vfree(tl_target_family);
	while (target.program_count)
		fput(target.programs[--target.program_count]);
	kvfree(target.programs);
}
