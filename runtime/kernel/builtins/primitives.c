// SPDX-License-Identifier: GPL-2.0-or-later
/* The primitives that need the kernel's headers, and belong to no other file. */
#include <linux/ctype.h>
#include <linux/ktime.h>

#include "runtime/kernel/compat/tracing.h"
#include "runtime/kernel/core/cpu_state.h"
#include "runtime/kernel/core/output.h"
#include "runtime/kernel/core/primitives.h"

#define DEFINE_TASK_OFFSET(field)                        \
	asm volatile(".globl tl_offset_of_" #field "\n"  \
		     ".set tl_offset_of_" #field ", %c0" \
		     :                                   \
		     : "i"(offsetof(struct task_struct, field)))

/* This is never called. Only inside a function can assembly be given a constant from C. */
static void __used define_task_offsets(void)
{
	BUILD_BUG_ON(sizeof_field(struct task_struct, comm) < 2 * sizeof(u64));
	DEFINE_TASK_OFFSET(pid);
	DEFINE_TASK_OFFSET(tgid);
	DEFINE_TASK_OFFSET(comm);
}

s64 tl_cpu(struct tl_context *c)
{
	return raw_smp_processor_id();
}

s64 tl_realtime_ns(struct tl_context *c)
{
	return ktime_get_real_fast_ns();
}

s64 tl_monotonic_ns(struct tl_context *c)
{
	return ktime_get_mono_fast_ns();
}

void tl_exit(struct tl_context *c)
{
	tl_session_exit(c);
}

void tl_abort(struct tl_context *c)
{
	tl_session_exit(c);
	tl_cpu_state_of(c)->has_aborted = true;
	c->fault = TL_FAULT_LEAVE;
}

void tl_error(struct tl_context *c, struct tl_string message)
{
	tl_fail(c, TL_CAUSE_SCRIPT, "%s", message.text);
}

void tl_warn(struct tl_context *c, struct tl_string message)
{
	tl_send_text(c, TL_RECORD_WARNING, message);
}

/* trace_printk() would have the kernel log a banner when any script is loaded. */
void tl_log_in_trace(struct tl_context *c, struct tl_string message)
{
	tl_trace_puts(message.text, message.length);
}
