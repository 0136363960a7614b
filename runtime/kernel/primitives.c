// SPDX-License-Identifier: GPL-2.0-or-later
/* The primitives that need the kernel's headers, and belong to no other file. */
#include <linux/timekeeping.h>

#include "output.h"
#include "primitives.h"
#include "runner.h"

#define DEFINE_TASK_OFFSET(field)                        \
	asm volatile(".globl tl_offset_of_" #field "\n"  \
		     ".set tl_offset_of_" #field ", %c0" \
		     :                                   \
		     : "i"(offsetof(struct task_struct, field)))

/* Never called: only inside a function can assembly be given a constant from C. */
static void __used define_task_offsets(void)
{
	BUILD_BUG_ON(sizeof_field(struct task_struct, comm) < 2 * sizeof(u64));
	DEFINE_TASK_OFFSET(pid);
	DEFINE_TASK_OFFSET(tgid);
	DEFINE_TASK_OFFSET(comm);
}

s64 tl_cpu(const struct tl_context *c)
{
	return raw_smp_processor_id();
}

s64 tl_realtime_ns(const struct tl_context *c)
{
	return ktime_get_real_fast_ns();
}

void tl_exit(struct tl_context *c)
{
	tl_session_exit(c);
}

void tl_abort(struct tl_context *c)
{
	tl_session_exit(c);
	tl_runner_of(c)->has_aborted = true;
	c->fault = TL_FAULT_LEAVE;
}

void tl_error(struct tl_context *c, struct tl_string message)
{
	tl_fail(c, TL_CAUSE_SCRIPT, "%s", message.text);
}

void tl_warn(struct tl_context *c, struct tl_string message)
{
	char *to = tl_record_open(c, TL_RECORD_WARNING, tl_string_record_size(message));

	if (to)
		tl_record_close(c, tl_put_string(to, message));
}
