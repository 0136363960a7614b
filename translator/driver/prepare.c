// SPDX-License-Identifier: GPL-2.0-or-later
/* Builds the runtime and the indexes ahead of a script's need. */
#include "translator/driver/prepare.h"

#include <errno.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "translator/base/options.h"
#include "translator/build/build.h"
#include "translator/cache/cache.h"
#include "translator/debuginfo/code/line_table.h"
#include "translator/debuginfo/elf/remedies.h"
#include "translator/debuginfo/elf/vmlinux.h"
#include "translator/debuginfo/index/index.h"
#include "translator/debuginfo/marks/tracepoints.h"
#include "translator/debuginfo/types/names.h"
#include "translator/emit/emit.h"
#include "translator/hazards/hazards.h"
#include "translator/kernel/kernel.h"
#include "translator/sema/elaborate.h"

/* The runtime cannot be linked without a script. */
#define STAND_IN_SCRIPT "probe begin { println(1) }"

/* Low enough to yield to the compiler, and high enough to end promptly on a busy machine. */
#define SPARE_TIME_NICENESS 10

/* Of several, the greatest stands for all. */
enum outcome {
	OUTCOME_FOUND,
	OUTCOME_MADE,
	OUTCOME_FAILED,
};

/* Of the user's options, only those that name the prebuilt runtime count here. */
bool build_runtime(struct compilation *cx, disabled_part_list *disabled)
{
	const struct options *given = cx->options;
	struct options plain = {
		.backend = given->backend,
		.script_text = STAND_IN_SCRIPT,
		.language_version = LANGUAGE_VERSION,
		.last_pass = PASS_BUILD,
		.sysroot = given->sysroot,
		.make_settings = given->make_settings,
		.keep_build_folder = given->keep_build_folder,
		.poison_cache = given->poison_cache,
		.run.no_warnings = true,
	};
	struct library library = { 0 };
	struct program program = { 0 };
	bool ok;

	limits_init(&plain.limits);
	cx->options = &plain;
	parse_script(cx, &library);
	if (!cx->error_count)
		elaborate(cx, &library, &program);
	ok = !cx->error_count && prebuild_runtime(cx, emit_program(cx, &program), disabled);
	cx->options = given;
	limits_deinit(&plain.limits);
	return ok;
}

static bool make_runtime(struct compilation *cx)
{
	disabled_part_list disabled = { 0 };
	bool ok = build_runtime(cx, &disabled);

	FOR_EACH(part, disabled)
		report_warning("%s", part.reason);
	return ok;
}

static bool open_kernel(struct compilation *cx)
{
	struct problem problem;

	vmlinux_open(cx, &problem);
	return true;
}

static bool index_hazards(struct compilation *cx)
{
	judge_address(cx, cx->kernel->image, 0, POSITION_BODY);
	return true;
}

static bool index_functions(struct compilation *cx)
{
	index_whole(cx, cx->kernel->image);
	return true;
}

static bool index_names(struct compilation *cx)
{
	name_index_of(cx, cx->kernel->image);
	return true;
}

static bool index_lines(struct compilation *cx)
{
	kernel_line_table(cx, cx->kernel->image);
	kernel_inline_table(cx, cx->kernel->image);
	return true;
}

static bool index_tracepoints(struct compilation *cx)
{
	all_module_tracepoints(cx);
	return true;
}

PRINTF_LIKE(1) static void say(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vprintf(format, args);
	va_end(args);
	/* Two processes write, a line at a time. */
	fflush(stdout);
}

/* A script goes on without a cache that cannot be written, but here the cache is the point. */
static enum outcome perform(struct compilation *cx, bool (*step)(struct compilation *cx))
{
	unsigned int stored = cx->cache_stores;

	if (!step(cx))
		return OUTCOME_FAILED;
	if (!cx->cache_error)
		return cx->cache_stores > stored ? OUTCOME_MADE : OUTCOME_FOUND;
	errno = cx->cache_error;
	report_cache_failure(cx);
	return OUTCOME_FAILED;
}

static enum outcome announce(const char *what, enum outcome outcome, double start)
{
	if (outcome == OUTCOME_MADE)
		say("%s: made in %.1f s\n", what, monotonic_seconds() - start);
	else if (outcome == OUTCOME_FOUND)
		say("%s: already there\n", what);
	return outcome;
}

static enum outcome provide(struct compilation *cx, const char *what,
			    bool (*step)(struct compilation *cx))
{
	double start = monotonic_seconds();

	return announce(what, perform(cx, step), start);
}

static void leave_out(const char *what, struct problem problem)
{
	say("%s: left out, because %s\n  hint: %s\n", what, problem.message, problem.hint);
}

/* In the order in which scripts are likely to need them. */
static int make_indexes(struct compilation *cx)
{
	static const struct {
		const char *what;
		bool (*step)(struct compilation *cx);
		bool needs_dwarf;
	} indexes[] = {
		{ "the index of hazards", index_hazards, false },
		{ "the index of functions", index_functions, true },
		{ "the index of types and variables", index_names, true },
		{ "the index of modules' tracepoints", index_tracepoints, false },
		{ "the index of lines", index_lines, true },
	};
	double start = monotonic_seconds();
	enum outcome all = perform(cx, open_kernel);
	struct image *image = cx->kernel->image;
	struct problem problem;

	if (!image) {
		leave_out("the indexes", cx->kernel->image_problem);
		return all;
	}
	if (!image_has_dwarf(image) && streq(image->path, cx->kernel->boot_image))
		announce("the unpacked boot image", all, start);
	/* Nobody has asked for a download in a script's spare time. */
	if (cx->options->task == TASK_PREPARE)
		image = vmlinux_open_for_code(cx, &problem);
	for (size_t i = 0; i < ARRAY_SIZE(indexes) && all != OUTCOME_FAILED; i++) {
		enum outcome outcome = OUTCOME_FOUND;

		if (!indexes[i].needs_dwarf || image_has_dwarf(image))
			outcome = provide(cx, indexes[i].what, indexes[i].step);
		all = MAX(all, outcome);
	}
	if (!image_has_dwarf(image))
		leave_out("the indexes of functions, types, variables and lines",
			  (struct problem){ "the kernel's debuginfo is missing",
					    kernel_debuginfo_remedy(cx) });
	return all;
}

static enum outcome await_indexes(struct job *job)
{
	int status = job_wait(job);

	if (WIFEXITED(status))
		return WEXITSTATUS(status);
	report_error("the process that made the indexes has died: %s", strsignal(WTERMSIG(status)));
	report_hint("indexing takes up to 400 MB of memory; run this again, to do what is left");
	return OUTCOME_FAILED;
}

bool prepare_kernel(struct compilation *cx)
{
	enum outcome runtime, indexes;
	struct job job = { 0 };
	bool is_parallel;

	if (!cache_is_writable(cx)) {
		report_cache_failure(cx);
		return false;
	}
	is_parallel = job_start(&job, cx, make_indexes, JOB_SPEAKS);
	runtime = provide(cx, "the runtime", make_runtime);
	indexes = is_parallel ? await_indexes(&job) : (enum outcome)make_indexes(cx);
	if (MAX(runtime, indexes) == OUTCOME_FAILED)
		return false;
	say("kernel %s %s prepared, in %s\n", cx->kernel->release,
	    MAX(runtime, indexes) == OUTCOME_MADE ? "is now" : "was already", cache_folder(cx));
	if (geteuid() && !cx->options->in_vm && !cx->options->kernel)
		say("  hint: root has a cache of its own; for scripts that run under sudo, use "
		    "sudo "
		    "here too\n");
	return true;
}

static int make_runtime_aside(struct compilation *cx)
{
	return perform(cx, make_runtime);
}

static int make_indexes_in_spare_time(struct compilation *cx)
{
	setpriority(PRIO_PROCESS, 0, SPARE_TIME_NICENESS);
	return make_indexes(cx);
}

static bool has_spare_cpu(void)
{
	cpu_set_t allowed;

	/* It fails if there are more than the set can hold. */
	return sched_getaffinity(0, sizeof(allowed), &allowed) || CPU_COUNT(&allowed) > 1;
}

void start_runtime_job(struct compilation *cx, struct job *job)
{
	if (cache_is_readable(cx) && !cx->options->keep_build_folder &&
	    lacks_prebuilt_runtime(cx) && cache_is_writable(cx))
		job_start(job, cx, make_runtime_aside, JOB_IS_SILENT);
}

void await_runtime_job(struct compilation *cx, struct job *job, const char *code)
{
	struct job indexer = { 0 };

	if (job->pid && is_built(cx, code))
		job_cancel(job);
	if (!job->pid)
		return;
	if (has_spare_cpu())
		job_start(&indexer, cx, make_indexes_in_spare_time, JOB_IS_SILENT);
	if (shows_progress(cx))
		report_progress("building the runtime%s for kernel %s, once",
				indexer.pid ? " and the indexes" : "", cx->kernel->release);
	job_wait(job);
	job_cancel(&indexer);
}
