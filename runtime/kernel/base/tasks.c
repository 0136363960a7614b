// SPDX-License-Identifier: GPL-2.0-or-later
/* See tasks.h. */
#include <linux/sched/mm.h>
#include <linux/sched/task.h>
#include <linux/slab.h>

#include "runtime/kernel/base/tasks.h"

#define FIRST_THREAD_ROOM 1024

/* Returns how many there are, and holds as many of them as there is room for. */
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
