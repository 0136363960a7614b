// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The kernel does not export task_work_add(), but the last fput() of a file uses it to call
 * release(). So each piece of work rides on a carrier, which is an anonymous file that has no
 * descriptor. The file also keeps the module loaded until the task has left our code.
 */
#include <linux/anon_inodes.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/llist.h>
#include <linux/module.h>
#include <linux/rwsem.h>
#include <linux/slab.h>
#include <linux/wait.h>

#include "runtime/kernel/core/overhead.h"
#include "runtime/kernel/user/deferred.h"

/* A carrier is replaced as its work starts, so these are for the tasks that are on their way. */
#define FEWEST_CARRIERS 256
#define CARRIERS_PER_CPU 8
#define DEFERRED_TIMEOUT HZ

struct carrier {
	struct llist_node link;
	struct file *file;
	const struct task_struct *task; /* NULL until it has work */
	struct tl_deferred work;
};

static struct {
	struct llist_head idle;
	atomic_t idle_count, outstanding;
	bool is_open;
} carriers;

static DEFINE_RAW_SPINLOCK(carriers_lock); /* serialises the taking of carriers */
static DECLARE_RWSEM(deferred_rwsem); /* held for reading while work runs */
static DECLARE_WAIT_QUEUE_HEAD(deferred_waiter);

static int refill_carriers(void);

static int release_carrier(struct inode *inode, struct file *file)
{
	struct carrier *carrier = file->private_data;

	if (carrier->task) {
		down_read(&deferred_rwsem);
		if (carriers.is_open) {
			refill_carriers();
			if (carrier->task == current && !(current->flags & PF_EXITING))
				TL_CHARGE(TL_BY_TRACEPOINT, carrier->work.run(&carrier->work));
		}
		up_read(&deferred_rwsem);
		if (atomic_dec_and_test(&carriers.outstanding))
			wake_up(&deferred_waiter);
	}
	kfree(carrier);
	return 0;
}

static const struct file_operations carrier_operations = {
	.owner = THIS_MODULE,
	.release = release_carrier,
};

static int refill_carriers(void)
{
	while (atomic_read(&carriers.idle_count) <
	       FEWEST_CARRIERS + CARRIERS_PER_CPU * num_online_cpus()) {
		struct carrier *carrier = kzalloc(sizeof(*carrier), GFP_KERNEL);
		struct file *file = carrier ? anon_inode_getfile("[tapline]", &carrier_operations,
								 carrier, O_RDONLY) :
					      ERR_PTR(-ENOMEM);

		if (IS_ERR(file)) {
			kfree(carrier);
			return PTR_ERR(file);
		}
		carrier->file = file;
		llist_add(&carrier->link, &carriers.idle);
		atomic_inc(&carriers.idle_count);
	}
	return 0;
}

static struct carrier *take_carrier(void)
{
	struct llist_node *node;

	raw_spin_lock(&carriers_lock);
	node = llist_del_first(&carriers.idle);
	raw_spin_unlock(&carriers_lock);
	if (!node)
		return NULL;
	atomic_dec(&carriers.idle_count);
	return llist_entry(node, struct carrier, link);
}

bool tl_defer(const struct tl_deferred *work)
{
	struct carrier *carrier = take_carrier();

	if (!carrier)
		return false;
	carrier->task = current;
	carrier->work = *work;
	atomic_inc(&carriers.outstanding);
	fput(carrier->file);
	return true;
}

int tl_deferred_init(void)
{
	carriers.is_open = true;
	return refill_carriers();
}

/* A task can be stuck in its system call for any time, so the wait for it is bounded. */
void tl_deferred_stop(void)
{
	struct carrier *carrier;

	if (!carriers.is_open)
		return;
	wait_event_idle_timeout(deferred_waiter, !atomic_read(&carriers.outstanding),
				DEFERRED_TIMEOUT);
	down_write(&deferred_rwsem);
	carriers.is_open = false;
	up_write(&deferred_rwsem);
	while ((carrier = take_carrier())) {
		/* A kernel thread's fput() would keep the module loaded for another tick. */
		if (current->flags & PF_KTHREAD)
			__fput_sync(carrier->file);
		else
			fput(carrier->file);
	}
}
