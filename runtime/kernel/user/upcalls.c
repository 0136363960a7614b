// SPDX-License-Identifier: GPL-2.0-or-later
/* The two queues of upcalls, and the waits for their replies. */
#include <linux/file.h>
#include <linux/hash.h>
#include <linux/string.h>
#include <linux/wait.h>

#include "runtime/kernel/base/irq_work.h"
#include "runtime/kernel/base/memory_limit.h"
#include "runtime/kernel/base/state.h"
#include "runtime/kernel/base/target.h"
#include "runtime/kernel/compat/inodes.h"
#include "runtime/kernel/user/upcalls.h"

#define WAITER_BITS 8
#define TRACED_THREAD_TIMEOUT (5 * HZ)
#define SESSION_THREAD_TIMEOUT (20 * HZ)

/* Each queue has its own server. */
struct upcall_queue {
	struct llist_head asked; /* newest first */
	struct mutex mutex; /* protects the next two */
	struct llist_node *taken; /* oldest first */
	struct tl_query *open;
};

static struct upcall_queue quick_queue = { .mutex = __MUTEX_INITIALIZER(quick_queue.mutex) };
static struct upcall_queue slow_queue = { .mutex = __MUTEX_INITIALIZER(slow_queue.mutex) };

static struct {
	const struct task_struct *waiting[1 << WAITER_BITS]; /* by hash, so some may be left out */
	atomic_t releases;
	bool is_overdue;
	ktime_t slow_deadline;
} upcalls;

static DECLARE_WAIT_QUEUE_HEAD(server_waiter);
static DECLARE_WAIT_QUEUE_HEAD(asker_waiter);

static void wake_server(struct irq_work *work)
{
	wake_up(&server_waiter);
}

static TL_DEFINE_IRQ_WORK(server_irq_work, wake_server);

void tl_upcall_queue(struct tl_query *query)
{
	llist_add(&query->link,
		  query->kind == TL_UPCALL_INLINES ? &slow_queue.asked : &quick_queue.asked);
	tl_irq_work_queue(&server_irq_work);
}

static bool is_wait_futile(void)
{
	if (current->flags & PF_KTHREAD)
		return tl_session_is_abandoned();
	return READ_ONCE(upcalls.is_overdue) || atomic_read(&upcalls.releases);
}

bool tl_is_awaiting_reply(const struct task_struct *task)
{
	return READ_ONCE(upcalls.waiting[hash_ptr(task, WAITER_BITS)]) == task;
}

bool tl_await_reply(bool (*is_answered)(void *argument), void *argument)
{
	long timeout = current->flags & PF_KTHREAD ? SESSION_THREAD_TIMEOUT : TRACED_THREAD_TIMEOUT;
	const struct task_struct **slot = &upcalls.waiting[hash_ptr(current, WAITER_BITS)];

	cmpxchg(slot, NULL, current);
	/* The server runs code that may be probed too. */
	if (!tl_is_stager(current->mm) &&
	    !wait_event_killable_timeout(asker_waiter, is_answered(argument) || is_wait_futile(),
					 timeout))
		WRITE_ONCE(upcalls.is_overdue, true);
	cmpxchg(slot, current, NULL);
	return is_answered(argument);
}

void tl_set_slow_timeout(u64 nanoseconds)
{
	upcalls.slow_deadline = ktime_add_ns(ktime_get(), nanoseconds);
}

void tl_await_slow_reply(bool (*is_answered)(void *argument), void *argument)
{
	s64 left = ktime_sub(upcalls.slow_deadline, ktime_get());

	if (left >= TICK_NSEC)
		wait_event_idle_timeout(asker_waiter, is_answered(argument) || is_wait_futile(),
					nsecs_to_jiffies(left));
}

void tl_upcalls_release_threads(void)
{
	atomic_inc(&upcalls.releases);
	wake_up_all(&asker_waiter);
}

void tl_upcalls_hold_threads(void)
{
	atomic_dec(&upcalls.releases);
}

static void close_query(struct upcall_queue *queue, void *data, size_t size)
{
	struct tl_query *query = queue->open;

	queue->open = NULL;
	query->take_reply(query, data, size);
	if (queue == &quick_queue)
		WRITE_ONCE(upcalls.is_overdue, false);
	wake_up_all(&asker_waiter);
}

/*
 * Opens @mapped again, and drops the reference to it. It is not ours to hand out, since overlayfs
 * makes files that no descriptor may have. Returns NULL on failure, for a device, or if the name
 * has since been copied up to other contents.
 */
static struct file *open_afresh(struct file *mapped)
{
	struct file *file = ERR_PTR(-ENODEV);

	if (!mapped)
		return NULL;
	if (S_ISREG(file_inode(mapped)->i_mode))
		file = dentry_open(tl_path_as_opened(mapped), O_RDONLY | O_LARGEFILE,
				   current_cred());
	if (!IS_ERR(file) && file_inode(file) != file_inode(mapped) &&
	    tl_mapped_inode(file) != file_inode(mapped)) {
		fput(file);
		file = NULL;
	}
	fput(mapped);
	return IS_ERR(file) ? NULL : file;
}

/* Returns -EAGAIN if the query has been closed without the server's help. */
static int open_query(struct upcall_queue *queue, struct tl_upcall *upcall)
{
	struct tl_query *query = llist_entry(queue->taken, struct tl_query, link);
	struct file *file = open_afresh(query->open(query));

	queue->taken = query->link.next;
	queue->open = query;
	*upcall = (struct tl_upcall){ .kind = query->kind, .fd = -1, .offset = query->offset };
	if (query->kind == TL_UPCALL_VDSO_TABLES)
		return 0;
	if (file && (upcall->fd = get_unused_fd_flags(O_CLOEXEC)) >= 0) {
		fd_install(upcall->fd, file);
		return 0;
	}
	if (file)
		fput(file);
	close_query(queue, NULL, 0);
	return -EAGAIN;
}

int tl_upcalls_fetch(struct tl_upcall *upcall, bool is_slow)
{
	struct upcall_queue *queue = is_slow ? &slow_queue : &quick_queue;
	int err = -EAGAIN;

	if (mutex_lock_interruptible(&queue->mutex))
		return -ERESTARTSYS;
	if (queue->open)
		close_query(queue, NULL, 0);
	while (err == -EAGAIN) {
		if (queue->taken)
			err = open_query(queue, upcall);
		else if (wait_event_interruptible(server_waiter, !llist_empty(&queue->asked)))
			err = -ERESTARTSYS;
		else
			queue->taken = llist_reverse_order(llist_del_all(&queue->asked));
	}
	mutex_unlock(&queue->mutex);
	return err;
}

int tl_upcalls_take_reply(const struct tl_reply *reply, bool is_slow)
{
	struct upcall_queue *queue = is_slow ? &slow_queue : &quick_queue;
	void *data = NULL;
	int err = 0;

	if (reply->size && reply->size <= min_t(u64, tl_memory_share(), INT_MAX) &&
	    tl_can_spare(reply->size))
		data = vmemdup_user(u64_to_user_ptr(reply->data), reply->size);
	if (IS_ERR(data))
		data = NULL;
	mutex_lock(&queue->mutex);
	if (queue->open) {
		close_query(queue, data, reply->size);
	} else {
		kvfree(data);
		err = -EINVAL;
	}
	mutex_unlock(&queue->mutex);
	return err;
}

void tl_upcalls_deinit(void)
{
	tl_irq_work_sync(&server_irq_work);
}
