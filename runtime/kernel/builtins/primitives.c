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

s64 tl_monotonic_ns(const struct tl_context *c)
{
	return ktime_get_mono_fast_ns();
}

/* The last argument of the point is "FUNCTION@FILE:LINE". Returns its colon, or NULL. */
static const char *find_site_colon(const struct tl_context *c)
{
	struct tl_string name = tl_literal(c->site->name);
	const char *at = name.text + name.length;

	while (at > name.text && *at != ':')
		at--;
	return c->site->flags & TL_SITE_IN_CODE && *at == ':' && isdigit(at[1]) ? at : NULL;
}

static const char *find_site_file(const struct tl_context *c, const char *colon)
{
	const char *file = colon;

	for (const char *at = colon;
	     at > tl_literal(c->site->name).text && !(at[-1] == '(' && *at == '"'); at--) {
		if (*at == '@')
			file = at + 1;
	}
	return file;
}

/* The point has a backslash before each quote and backslash. */
struct tl_string tl_site_file(const struct tl_context *c, char *buffer)
{
	const char *end = find_site_colon(c), *file = end ? find_site_file(c, end) : NULL;
	size_t length = 0;

	for (; end && file < end && length < tl_program.max_string; file++) {
		file += *file == '\\';
		buffer[length++] = *file;
	}
	return tl_terminate(buffer, length);
}

s64 tl_site_line(const struct tl_context *c)
{
	const char *colon = find_site_colon(c);

	return colon ? simple_strtoul(colon + 1, NULL, 10) : 0;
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
void tl_log_in_trace(const struct tl_context *c, struct tl_string message)
{
	tl_trace_puts(message.text, message.length);
}
