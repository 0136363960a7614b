// SPDX-License-Identifier: GPL-2.0-or-later
/* See questions.h. */
#include <linux/file.h>
#include <linux/hash.h>
#include <linux/string.h>
#include <linux/wait.h>

#include "alarm.h"
#include "allowance.h"
#include "compat/inodes.h"
#include "compat/uprobes.h"
#include "questions.h"
#include "session.h"
#include "target.h"

#define WAITER_BITS 8
#define TRACED_THREAD_PATIENCE (5 * HZ)
#define SESSION_THREAD_PATIENCE (20 * HZ)

/* Each has its own answerer. */
struct question_queue {
	struct llist_head asked; /* newest first */
	struct mutex mutex; /* over the next two */
	struct llist_node *taken; /* oldest first */
	struct tl_query *open;
};

static struct question_queue quick_queue = { .mutex = __MUTEX_INITIALIZER(quick_queue.mutex) };
static struct question_queue slow_queue = { .mutex = __MUTEX_INITIALIZER(slow_queue.mutex) };

static struct {
	const struct task_struct *waiting[1 << WAITER_BITS]; /* by hash, so some may be left out */
	atomic_t releases;
	bool is_overdue;
	ktime_t slow_deadline;
} questions;

static DECLARE_WAIT_QUEUE_HEAD(answerer_waiter);
static DECLARE_WAIT_QUEUE_HEAD(asker_waiter);

static void wake_answerer(struct irq_work *work)
{
	wake_up(&answerer_waiter);
}

static TL_DEFINE_ALARM(answerer_alarm, wake_answerer);

void tl_ask(struct tl_query *query)
{
	llist_add(&query->link,
		  query->kind == TL_ASK_INLINES ? &slow_queue.asked : &quick_queue.asked);
	tl_alarm_raise(&answerer_alarm);
}

static bool is_wait_futile(void)
{
	if (current->flags & PF_KTHREAD)
		return tl_session_is_abandoned();
	return READ_ONCE(questions.is_overdue) || atomic_read(&questions.releases);
}

bool tl_is_awaiting_answer(const struct task_struct *task)
{
	return READ_ONCE(questions.waiting[hash_ptr(task, WAITER_BITS)]) == task;
}

bool tl_await_answer(bool (*is_answered)(void *subject), void *subject)
{
	long patience = current->flags & PF_KTHREAD ? SESSION_THREAD_PATIENCE :
						      TRACED_THREAD_PATIENCE;
	const struct task_struct **slot = &questions.waiting[hash_ptr(current, WAITER_BITS)];

	cmpxchg(slot, NULL, current);
	/* The answerer runs code that may be probed too. */
	if (!tl_is_stager(current->mm) &&
	    !wait_event_killable_timeout(asker_waiter, is_answered(subject) || is_wait_futile(),
					 patience))
		WRITE_ONCE(questions.is_overdue, true);
	cmpxchg(slot, current, NULL);
	return is_answered(subject);
}

void tl_set_slow_patience(u64 nanoseconds)
{
	questions.slow_deadline = ktime_add_ns(ktime_get(), nanoseconds);
}

void tl_await_slow_answer(bool (*is_answered)(void *subject), void *subject)
{
	s64 left = ktime_sub(questions.slow_deadline, ktime_get());

	if (left >= TICK_NSEC)
		wait_event_idle_timeout(asker_waiter, is_answered(subject) || is_wait_futile(),
					nsecs_to_jiffies(left));
}

void tl_questions_release_threads(void)
{
	atomic_inc(&questions.releases);
	wake_up_all(&asker_waiter);
}

void tl_questions_hold_threads(void)
{
	atomic_dec(&questions.releases);
}

static void close_query(struct question_queue *queue, void *data, size_t size)
{
	struct tl_query *query = queue->open;

	queue->open = NULL;
	query->answer(query, data, size);
	if (queue == &quick_queue)
		WRITE_ONCE(questions.is_overdue, false);
	wake_up_all(&asker_waiter);
}

/*
 * Takes over @mapped, which is not ours to hand out: overlayfs makes files that no descriptor may
 * have. NULL on failure, for a device, or if its name has since been copied up to other contents.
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

/* Returns -EAGAIN if the query needed no one's answer. */
static int open_query(struct question_queue *queue, struct tl_question *question)
{
	struct tl_query *query = llist_entry(queue->taken, struct tl_query, link);
	struct file *file = open_afresh(query->open(query));

	queue->taken = query->link.next;
	queue->open = query;
	*question = (struct tl_question){ query->kind, -1, query->offset };
	if (query->kind == TL_ASK_VDSO_TABLES)
		return 0;
	if (file && (question->fd = get_unused_fd_flags(O_CLOEXEC)) >= 0) {
		fd_install(question->fd, file);
		return 0;
	}
	if (file)
		fput(file);
	close_query(queue, NULL, 0);
	return -EAGAIN;
}

int tl_questions_give(struct tl_question __user *to, bool is_slow)
{
	struct question_queue *queue = is_slow ? &slow_queue : &quick_queue;
	struct tl_question question;
	int err = -EAGAIN;

	if (mutex_lock_interruptible(&queue->mutex))
		return -ERESTARTSYS;
	if (queue->open)
		close_query(queue, NULL, 0);
	while (err == -EAGAIN) {
		if (queue->taken)
			err = open_query(queue, &question);
		else if (wait_event_interruptible(answerer_waiter, !llist_empty(&queue->asked)))
			err = -ERESTARTSYS;
		else
			queue->taken = llist_reverse_order(llist_del_all(&queue->asked));
	}
	mutex_unlock(&queue->mutex);
	return err ?: copy_to_user(to, &question, sizeof(question)) ? -EFAULT : 0;
}

int tl_questions_take_answer(const struct tl_answer __user *from, bool is_slow)
{
	struct question_queue *queue = is_slow ? &slow_queue : &quick_queue;
	struct tl_answer answer;
	void *data = NULL;
	int err = 0;

	if (copy_from_user(&answer, from, sizeof(answer)))
		return -EFAULT;
	if (answer.size && answer.size <= min_t(u64, tl_memory_share(), INT_MAX) &&
	    tl_can_spare(answer.size))
		data = vmemdup_user(u64_to_user_ptr(answer.data), answer.size);
	if (IS_ERR(data))
		data = NULL;
	mutex_lock(&queue->mutex);
	if (queue->open) {
		close_query(queue, data, answer.size);
	} else {
		kvfree(data);
		err = -EINVAL;
	}
	mutex_unlock(&queue->mutex);
	return err;
}

void tl_questions_deinit(void)
{
	tl_alarm_await(&answerer_alarm);
}
