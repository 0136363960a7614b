// SPDX-License-Identifier: GPL-2.0-or-later
/* Visits the threads that exist, and adapts the scheduler's tracepoints to struct tl_task_hooks. */
#include <linux/sched/mm.h>
#include <linux/sched/task.h>
#include <linux/slab.h>

#include "runtime/kernel/base/tasks.h"

#define FIRST_THREAD_ROOM 1024

/* Returns how many threads there are, and takes a reference to as many as there is room for. */
static size_t list_threads(struct task_struct **threads, size_t room)
{
	struct task_struct *process, *task;
	size_t count = 0;

	rcu_read_lock();
	for_each_process_thread(process, task) {
		if (count < room)
			threads[count] = get_task_struct(task);
		count++;
	}
	rcu_read_unlock();
	return count;
}

int tl_visit_threads(void (*visit)(struct task_struct *task, struct mm_struct *mm, bool is_first))
{
	size_t room = 2 * list_threads(NULL, 0) + FIRST_THREAD_ROOM, count;
	struct task_struct **threads = kvmalloc_array(room, sizeof(*threads), GFP_KERNEL);
	pid_t last_process = 0;

	if (!threads)
		return -ENOMEM;
	count = min(room, list_threads(threads, room));
	for (size_t i = 0; i < count; i++) {
		struct mm_struct *mm = get_task_mm(threads[i]);

		if (mm) {
			visit(threads[i], mm, threads[i]->tgid != last_process);
			last_process = threads[i]->tgid;
			mmput(mm);
		}
		put_task_struct(threads[i]);
		cond_resched();
	}
	kvfree(threads);
	return 0;
}

static void call_fork_hook(void *hooks, struct task_struct *parent, struct task_struct *child)
{
	((struct tl_task_hooks *)hooks)->fork(parent, child);
}

static void call_exec_hook(void *hooks, struct task_struct *task, pid_t old_pid,
			   struct linux_binprm *program)
{
	((struct tl_task_hooks *)hooks)->exec(task);
}

static void call_exit_hook(void *hooks, struct task_struct *task)
{
	((struct tl_task_hooks *)hooks)->exit(task);
}

/*
 * Linux 6.16 gave the tracepoint another argument, in commit 3e816361e94a ("sched/tracepoints: Move
 * and extend the sched_process_exit() tracepoint").
 */
static __maybe_unused void call_extended_exit_hook(void *hooks, struct task_struct *task,
						   bool is_last)
{
	call_exit_hook(hooks, task);
}

#define EXIT_CALLBACK                                                                 \
	__builtin_choose_expr(TL_FITS_TRACEPOINT(sched_process_exit, call_exit_hook), \
			      call_exit_hook, call_extended_exit_hook)

static void call_free_hook(void *hooks, struct task_struct *task)
{
	((struct tl_task_hooks *)hooks)->free(task);
}

/* The end of a task is hooked before its start, so that none is seen to start and never to end. */
int tl_task_hooks_register(struct tl_task_hooks *hooks)
{
	struct tl_hook *next = hooks->registered;

	if (hooks->free)
		*next++ = (struct tl_hook)TL_HOOK(sched_process_free, call_free_hook);
	if (hooks->exit)
		*next++ = (struct tl_hook)TL_HOOK(sched_process_exit, EXIT_CALLBACK);
	if (hooks->exec)
		*next++ = (struct tl_hook)TL_HOOK(sched_process_exec, call_exec_hook);
	if (hooks->fork)
		*next++ = (struct tl_hook)TL_HOOK(sched_process_fork, call_fork_hook);
	while (next > hooks->registered)
		(--next)->data = hooks;
	return tl_hooks_register(hooks->registered);
}

void tl_task_hooks_unregister(struct tl_task_hooks *hooks)
{
	tl_hooks_unregister(hooks->registered);
}
