// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The module and its control file. Loading arms nothing, and closing the file stops everything, so
 * no session outlives its stager. A module serves one session.
 */
#include <linux/file.h>
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/uaccess.h>

#include "runtime/kernel/base/target.h"
#include "runtime/kernel/builtins/environment.h"
#include "runtime/kernel/core/cpu_state.h"
#include "runtime/kernel/core/transport.h"
#include "runtime/kernel/filters/call_filters.h"
#include "runtime/kernel/filters/paths.h"
#include "runtime/kernel/maps/globals.h"
#include "runtime/kernel/session.h"
#include "runtime/kernel/user/files.h"

static struct proc_dir_entry *control_entry;
static DEFINE_MUTEX(control_mutex); /* over the flags below, and reading */
static bool opened, start_tried;

static bool spent;
module_param(spent, bool, 0444);

static int control_open(struct inode *inode, struct file *file)
{
	int err = 0;

	if (!capable(CAP_SYS_MODULE))
		return -EPERM;
	mutex_lock(&control_mutex);
	/* An open proc file does not pin its module. */
	if (opened || !try_module_get(THIS_MODULE))
		err = -EBUSY;
	else
		opened = true;
	mutex_unlock(&control_mutex);
	return err ?: nonseekable_open(inode, file);
}

static int control_release(struct inode *inode, struct file *file)
{
	tl_session_close();
	tl_target_deinit();
	tl_environment_deinit();
	WRITE_ONCE(spent, true);
	/* Safe as the last reference: proc_remove() waits for this function to return. */
	module_put(THIS_MODULE);
	return 0;
}

static int control_start(struct file *file, struct tl_start __user *argument)
{
	struct tl_start start;
	int err;

	if (copy_from_user(&start, argument, sizeof(start)))
		return -EFAULT;
	if (start_tried)
		return -EBUSY;
	start_tried = true;
	err = tl_target_init(&start);
	if (!err)
		err = tl_globals_set(u64_to_user_ptr(start.settings), start.setting_count);
	if (!err)
		err = tl_session_start(file, start.buffer_mb);
	return err ?: put_user(tl_transport_read_size(), &argument->read_size);
}

static int control_environment(const struct tl_environment __user *argument)
{
	struct tl_environment told;

	if (copy_from_user(&told, argument, sizeof(told)))
		return -EFAULT;
	return start_tried ? -EBUSY : tl_environment_init(&told);
}

static int control_idle(void)
{
	int err = 0;

	mutex_lock(&control_mutex);
	if (tl_session_state() == TL_IDLE)
		err = -EINVAL;
	else
		tl_transport_idle();
	mutex_unlock(&control_mutex);
	return err;
}

static int control_losses(const struct tl_losses __user *argument)
{
	struct tl_losses losses;
	u64 __user *totals;

	if (tl_session_state() == TL_IDLE)
		return -EINVAL;
	if (copy_from_user(&losses, argument, sizeof(losses)))
		return -EFAULT;
	totals = u64_to_user_ptr(losses.totals);
	tl_session_collect_losses();
	for (u64 cause = 0; cause < losses.count; cause++) {
		if (put_user(cause < TL_LOSS_CAUSES ? tl_total_losses(cause) : 0, totals + cause))
			return -EFAULT;
	}
	return 0;
}

static long control_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	int err;

	switch (command) {
	case TL_IOCTL_START:
		mutex_lock(&control_mutex);
		err = control_start(file, (struct tl_start __user *)argument);
		mutex_unlock(&control_mutex);
		return err;
	case TL_IOCTL_ENVIRONMENT:
		mutex_lock(&control_mutex);
		err = control_environment((const struct tl_environment __user *)argument);
		mutex_unlock(&control_mutex);
		return err;
	case TL_IOCTL_STOP:
		tl_session_stop();
		return 0;
	case TL_IOCTL_IDLE:
		return control_idle();
	case TL_IOCTL_LOSSES:
		return control_losses((const struct tl_losses __user *)argument);
	case TL_IOCTL_UPCALL:
	case TL_IOCTL_SLOW_UPCALL:
		return tl_upcalls_fetch((struct tl_upcall __user *)argument,
					command == TL_IOCTL_SLOW_UPCALL);
	case TL_IOCTL_REPLY:
	case TL_IOCTL_SLOW_REPLY:
		return tl_upcalls_take_reply((const struct tl_reply __user *)argument,
					     command == TL_IOCTL_SLOW_REPLY);
	case TL_IOCTL_EXPECT:
		return tl_files_expect(argument);
	default:
		return tl_session_ioctl(command, argument);
	}
}

static ssize_t control_read(struct file *file, char __user *to, size_t size, loff_t *position)
{
	ssize_t result;

	mutex_lock(&control_mutex);
	result = tl_session_state() == TL_IDLE ? -EINVAL : tl_transport_read(to, size);
	mutex_unlock(&control_mutex);
	return result;
}

static __poll_t control_poll(struct file *file, poll_table *wait)
{
	return tl_session_state() == TL_IDLE ? EPOLLERR : tl_transport_poll(file, wait);
}

static const struct proc_ops control_operations = {
	.proc_open = control_open,
	.proc_release = control_release,
	.proc_ioctl = control_ioctl,
	.proc_read = control_read,
	.proc_poll = control_poll,
};

static void __init give_sites_handlers(void)
{
	tl_for_each_group(group) {
		for (struct tl_site *site = group->sites; site < group->sites + group->count;
		     site++)
			site->handler = site->flags & TL_SITE_ON_PATH  ? tl_run_on_path :
					site->flags & TL_SITE_FILTERED ? tl_run_filtered :
									 tl_probe_of(site)->handler;
	}
}

static int __init control_init(void)
{
	char name[sizeof(TL_CONTROL_PREFIX) + MODULE_NAME_LEN];

	give_sites_handlers();
	/* Not KBUILD_MODNAME: modules are named after they are linked. */
	snprintf(name, sizeof(name), TL_CONTROL_PREFIX "%s", THIS_MODULE->name);
	control_entry = proc_create(name, 0400, NULL, &control_operations);
	return control_entry ? 0 : -ENOMEM;
}
module_init(control_init);

static void __exit control_exit(void)
{
	proc_remove(control_entry);
}
module_exit(control_exit);

MODULE_DESCRIPTION("A Tapline script");
MODULE_LICENSE("GPL");
