// SPDX-License-Identifier: GPL-2.0-or-later
/* Keeps what TL_IOCTL_ENVIRONMENT has said, and has the primitives that use it. */
#include <linux/cred.h>
#include <linux/pid.h>

#include "runtime/kernel/base/state.h"
#include "runtime/kernel/base/target.h"
#include "runtime/kernel/builtins/environment.h"
#include "runtime/kernel/core/output.h"
#include "runtime/kernel/core/primitives.h"
#include "runtime/kernel/user/upcalls.h"

static struct {
	struct tl_environment told;
	pid_t stager;
	/* These hold the namespaces, even after the process that chose them has gone. */
	struct pid *pid;
	const struct cred *cred;
} environment;

int tl_environment_init(const struct tl_environment *told)
{
	struct task_struct *task;

	tl_environment_deinit();
	environment.told = *told;
	environment.stager = current->tgid;
	environment.pid = told->namespaces ? find_get_pid(told->namespaces) :
					     get_pid(task_tgid(current));
	task = get_pid_task(environment.pid, PIDTYPE_PID);
	if (!task)
		return -ESRCH;
	environment.cred = get_task_cred(task);
	put_task_struct(task);
	return 0;
}

void tl_environment_deinit(void)
{
	put_pid(xchg(&environment.pid, NULL));
	put_cred(xchg(&environment.cred, NULL));
}

s64 tl_stager_pid(struct tl_context *c)
{
	return environment.stager;
}

s64 tl_seconds_west(struct tl_context *c)
{
	return environment.told.seconds_west;
}

struct tl_string tl_zone_name(struct tl_context *c, char *buffer)
{
	const char *zone = environment.told.zone;

	return tl_substr(c, buffer, (struct tl_string){ zone, strnlen(zone, TL_ZONE_BYTES) }, 0,
			 S64_MAX);
}

s64 tl_chosen_pid_namespace(struct tl_context *c)
{
	return (long)ns_of_pid(environment.pid);
}

s64 tl_id_in_namespace(struct tl_context *c, s64 id, s64 is_group)
{
	struct user_namespace *users = environment.cred ? environment.cred->user_ns : &init_user_ns;

	return is_group ? from_kgid_munged(users, KGIDT_INIT(id)) :
			  from_kuid_munged(users, KUIDT_INIT(id));
}

void tl_run_command(struct tl_context *c, struct tl_string command)
{
	tl_send_text(c, TL_RECORD_COMMAND, command);
}

void tl_switch_file(struct tl_context *c)
{
	tl_send_text(c, TL_RECORD_SWITCH, TL_EMPTY);
}

s64 tl_is_traced(struct tl_context *c)
{
	struct task_struct *task = c->task;

	return tl_target_includes(task) && !tl_is_stager(task->mm) && !tl_session_is_thread(task) &&
	       !tl_is_awaiting_reply(task);
}

s64 tl_is_in_family(struct tl_context *c, s64 pid)
{
	return tl_target_family && (u64)pid < PID_MAX_LIMIT && test_bit(pid, tl_target_family);
}
