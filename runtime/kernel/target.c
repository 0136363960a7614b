// SPDX-License-Identifier: GPL-2.0-or-later
/* See target.h. */
#include <linux/file.h>
#include <linux/pid.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "primitives.h"
#include "target.h"
#include "tracepoints.h"

#define MOST_PROGRAMS 65536

s32 tl_target_pid;
unsigned long *tl_target_family __read_mostly;

static struct {
	struct file **programs;
	u32 program_count;
	struct tracepoint *fork;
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
	}
	return 0;
}

int tl_target_init(const struct tl_start *start)
{
	int err = start->target ? resolve_target(start->target) : 0;

	return err ?: take_programs(u64_to_user_ptr(start->program_fds), start->program_count);
}

struct file *tl_target_program(u32 number)
{
	return number < target.program_count ? target.programs[number] : NULL;
}

/* Every new process passes here before it runs, so a reused pid never keeps an old bit. */
static void note_fork(void *unused, struct task_struct *parent, struct task_struct *child)
{
	assign_bit(child->pid, tl_target_family, tl_target_includes(parent));
}

int tl_target_follow(void)
{
	struct tracepoint *fork = tl_find_tracepoint("sched_process_fork");
	int err;

	if (!tl_target_pid || tl_target_family)
		return 0;
	if (!fork)
		return -ENOENT;
	tl_target_family = vzalloc(PID_MAX_LIMIT / BITS_PER_BYTE);
	if (!tl_target_family)
		return -ENOMEM;
	set_bit(tl_target_pid, tl_target_family);
	err = tracepoint_probe_register(fork, note_fork, NULL);
	if (!err)
		target.fork = fork;
	return err;
}

void tl_target_deinit(void)
{
	if (target.fork) {
		tracepoint_probe_unregister(target.fork, note_fork, NULL);
		tracepoint_synchronize_unregister();
	}
	vfree(tl_target_family);
	while (target.program_count)
		fput(target.programs[--target.program_count]);
	kvfree(target.programs);
}
