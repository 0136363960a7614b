// SPDX-License-Identifier: GPL-2.0-or-later
/* The beginnings and ends of processes and threads, and their system calls. */
#include "runtime/abi/site_data.h"
#include "translator/providers/programs.h"
#include "translator/syntax/printer.h"

static enum tl_process_event event_of(const struct probe_point *point)
{
	bool begins = find_component(point, "begin");

	if (find_component(point, "syscall"))
		return find_component(point, "return") ? TL_PROCESS_SYSCALL_RETURN :
							 TL_PROCESS_SYSCALL;
	if (find_component(point, "thread"))
		return begins ? TL_THREAD_BEGIN : TL_THREAD_END;
	return begins ? TL_PROCESS_BEGIN : TL_PROCESS_END;
}

static struct scope *syscall_scope(struct compilation *cx, bool is_return)
{
	struct ctype *type = ctype_integer(cx, "long", sizeof(int64_t), true);
	struct scope *scope = NEW(cx, struct scope);

	scope_add_argument(cx, scope, "syscall", ROLE_LOCAL, type, TL_SYSCALL_NUMBER,
			   ARGUMENT_READ_ONLY);
	for (unsigned int i = 0; i < TL_SYSCALL_RESULT; i++)
		scope_add_argument(cx, scope, arena_printf(cx, "arg%u", i + 1), ROLE_PARAMETER,
				   type, i, ARGUMENT_READ_ONLY);
	if (is_return)
		scope_add_argument(cx, scope, "return", ROLE_LOCAL, type, TL_SYSCALL_RESULT,
				   ARGUMENT_READ_ONLY);
	return scope;
}

static void add_event(struct resolution *resolution, const struct binary *binary, bool is_alone)
{
	struct compilation *cx = resolution->cx;
	struct site site = { .name = point_text(cx, resolution->point),
			     .detail = "",
			     .object = event_of(resolution->point) };
	struct binary process = { .program = binary->image, .pid = binary->pid };
	struct tl_process_site data = { .processes = process_filter_of(resolution, &process) };

	if (site.object >= TL_PROCESS_SYSCALL)
		site.scope = syscall_scope(cx, site.object == TL_PROCESS_SYSCALL_RETURN);
	site.data = site_data(resolution, &data, sizeof(data));
	PUSH(cx, resolution->sites, site);
}

/* Only a path needs its file. With no argument, every process counts. */
static void resolve_process(struct resolution *resolution)
{
	const struct expr *named = find_component(resolution->point, "process")->argument;

	if (named && named->kind == EXPR_STRING)
		resolve_binaries(resolution, add_event);
	else if (check_range(resolution, "process", 1, INT32_MAX))
		add_event(resolution, &(struct binary){ .pid = named ? (pid_t)named->number : 0 },
			  true);
}

#define EVENT_FORMS(start)                                                        \
	start ".begin", start ".end", start ".thread.begin", start ".thread.end", \
		start ".syscall", start ".syscall.return"

const struct provider process_provider = {
	.runtime_name = "tl_provider_process",
	.timing = RUNS_AT_HIT,
	.in_programs = SOMETIMES_IN_PROGRAMS,
	.forms = (const char *const[]){ PROCESS_FORMS(EVENT_FORMS), NULL },
	.resolve = resolve_process,
};
