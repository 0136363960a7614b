// SPDX-License-Identifier: GPL-2.0-or-later
/* See surroundings.h. */
#include <linux/cred.h>
#include <linux/pid.h>

#include "output.h"
#include "primitives.h"
#include "surroundings.h"

static struct {
	struct tl_surroundings told;
	pid_t stager;
	/* These hold the namespaces, even after the process that chose them has gone. */
	struct pid *pid;
	const struct cred *cred;
} surroundings;

int tl_surroundings_init(const struct tl_surroundings *told)
{
	struct task_struct *task;

	tl_surroundings_deinit();
	surroundings.told = *told;
	surroundings.stager = current->tgid;
	surroundings.pid = told->namespaces ? find_get_pid(told->namespaces) :
					      get_pid(task_tgid(current));
	task = get_pid_task(surroundings.pid, PIDTYPE_PID);
	if (!task)
		return -ESRCH;
	surroundings.cred = get_task_cred(task);
	put_task_struct(task);
	return 0;
}

void tl_surroundings_deinit(void)
{
	put_pid(xchg(&surroundings.pid, NULL));
	put_cred(xchg(&surroundings.cred, NULL));
}

s64 tl_stager_pid(const struct tl_context *c)
{
	return surroundings.stager;
}

s64 tl_seconds_west(const struct tl_context *c)
{
	return surroundings.told.seconds_west;
}

struct tl_string tl_zone_name(const struct tl_context *c, char *buffer)
{
	const char *zone = surroundings.told.zone;

	return tl_substr(c, buffer, (struct tl_string){ zone, strnlen(zone, TL_ZONE_BYTES) }, 0,
			 S64_MAX);
}

s64 tl_chosen_pid_namespace(const struct tl_context *c)
{
	return (long)ns_of_pid(surroundings.pid);
}

s64 tl_id_in_namespace(const struct tl_context *c, s64 id, s64 is_group)
{
	struct user_namespace *users = surroundings.cred ? surroundings.cred->user_ns :
							   &init_user_ns;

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
