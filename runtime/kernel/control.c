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
static DEFINE_MUTEX(control_mutex); /* protects the flags below, and reading */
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
	/* This may be the last reference, since proc_remove() waits for this function to return. */
	module_put(THIS_MODULE);
	return 0;
}

static int control_start(struct file *file, struct tl_start *start)
{
	int err;

	if (start_tried)
		return -EBUSY;
	start_tried = true;
	err = tl_target_init(start)							     ?:
		      tl_globals_set(u64_to_user_ptr(start->settings), start->setting_count) ?:
		      tl_session_start(file, start->buffer_mb);
	if (!err)
		start->read_size = tl_transport_read_size();
	return err;
}

static int control_losses(const struct tl_losses *losses)
{
	u64 __user *totals = u64_to_user_ptr(losses->totals);

	if (tl_session_state() == TL_IDLE)
		return -EINVAL;
	tl_session_collect_losses();
	for (u64 cause = 0; cause < losses->count; cause++) {
		if (put_user(cause < TL_LOSS_CAUSES ? tl_total_losses(cause) : 0, totals + cause))
			return -EFAULT;
	}
	return 0;
}

/* Serves the requests that must overlap neither with each other nor with a read(). */
static int serve_exclusively(struct file *file, unsigned int command, void *data)
{
	int err = 0;

	mutex_lock(&control_mutex);
	if (command == TL_IOCTL_START)
		err = control_start(file, data);
	else if (command == TL_IOCTL_ENVIRONMENT)
		err = start_tried ? -EBUSY : tl_environment_init(data);
	else if (tl_session_state() == TL_IDLE)
		err = -EINVAL;
	else
		tl_transport_idle();
	mutex_unlock(&control_mutex);
	return err;
}

/* @data is the kernel's copy of the structure that @argument points to, if the request has one. */
static int serve_request(struct file *file, unsigned int command, unsigned long argument,
			 void *data)
{
	switch (command) {
	case TL_IOCTL_START:
	case TL_IOCTL_ENVIRONMENT:
	case TL_IOCTL_IDLE:
		return serve_exclusively(file, command, data);
	case TL_IOCTL_STOP:
		tl_session_stop();
		return 0;
	case TL_IOCTL_LOSSES:
		return control_losses(data);
	case TL_IOCTL_UPCALL:
	case TL_IOCTL_SLOW_UPCALL:
		return tl_upcalls_fetch(data, command == TL_IOCTL_SLOW_UPCALL);
	case TL_IOCTL_REPLY:
	case TL_IOCTL_SLOW_REPLY:
		return tl_upcalls_take_reply(data, command == TL_IOCTL_SLOW_REPLY);
	case TL_IOCTL_EXPECT:
		return tl_files_expect(argument);
	default:
		return tl_session_ioctl(command, data);
	}
}

/* Returns @sent with the size that this module's own structure has, or 0 if it is unknown. */
static unsigned int own_command(unsigned int sent)
{
	static const unsigned int commands[] = {
		TL_IOCTL_START,	      TL_IOCTL_ENVIRONMENT, TL_IOCTL_IDLE,
		TL_IOCTL_STOP,	      TL_IOCTL_LOSSES,	    TL_IOCTL_UPCALL,
		TL_IOCTL_SLOW_UPCALL, TL_IOCTL_REPLY,	    TL_IOCTL_SLOW_REPLY,
		TL_IOCTL_EXPECT,      TL_IOCTL_CALIBRATE,   TL_IOCTL_CALIBRATED,
	};

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (!((commands[i] ^ sent) & ~IOCSIZE_MASK))
			return commands[i];
	}
	return 0;
}

/* The stager's structure may be longer or shorter than ours, as abi.h explains. */
static long control_ioctl(struct file *file, unsigned int sent, unsigned long argument)
{
	union {
		struct tl_start start;
		struct tl_environment environment;
		struct tl_losses losses;
		struct tl_upcall upcall;
		struct tl_reply reply;
		struct tl_calibration_loop loop;
	} data;
	unsigned int command = own_command(sent);
	size_t own_size = _IOC_SIZE(command), size = _IOC_SIZE(sent), common = min(own_size, size);
	void __user *user = (void __user *)argument;
	int err = 0;

	if (!command || WARN_ON_ONCE(own_size > sizeof(data)))
		return -ENOTTY;
	memset(&data, 0, sizeof(data));
	if (command & IOC_IN)
		err = copy_struct_from_user(&data, own_size, user, size);
	err = err ?: serve_request(file, command, argument, &data);
	if (!err && command & IOC_OUT &&
	    (copy_to_user(user, &data, common) || clear_user(user + common, size - common)))
		return -EFAULT;
	return err;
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
	/* KBUILD_MODNAME will not do, since modules are named after they are linked. */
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

/* The linker adds this to the entries that the translator has written. */
static const char arch_entry[] __used __section(TL_INFO_SECTION) = TL_INFO_ARCH "=" TL_ARCH_NAME;

MODULE_DESCRIPTION("A Tapline script");
MODULE_LICENSE("GPL");
