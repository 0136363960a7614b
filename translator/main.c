// SPDX-License-Identifier: GPL-2.0-or-later
/* tapline: translates a script, builds its module, and runs it; or does another task. */
#include "translator/build/build.h"
#include "translator/cache.h"
#include "translator/catalog/catalog.h"
#include "translator/emit/emit.h"
#include "translator/kernel.h"
#include "translator/launch/launch.h"
#include "translator/options.h"
#include "translator/paths.h"
#include "translator/prepare.h"
#include "translator/sema/listing.h"
#include "translator/syntax/printer.h"

/* What each pass leaves for the next. */
struct translation {
	struct compilation *cx;
	struct library library;
	struct program program;
	const char *code;
	const char *module;
	struct job runtime_job;
};

static bool stops_after(const struct translation *translation, enum pass pass)
{
	return translation->cx->options->last_pass == pass && !translation->cx->error_count;
}

static bool parse(struct translation *translation)
{
	const struct library *library = &translation->library;

	library_load(translation->cx, &translation->library);
	for (size_t i = 0; stops_after(translation, PASS_PARSE) && i < library->script_file_count;
	     i++)
		print_file(stdout, library->files.items[i]->tree);
	return true;
}

static bool resolve(struct translation *translation)
{
	struct compilation *cx = translation->cx;
	const struct run_options *run = &cx->options->run;

	/* When only building, the target may well be on another machine. */
	if (cx->options->last_pass == PASS_RUN &&
	    !(launch_check(cx) && run_options_check_target(run)))
		return false;
	if (cx->options->last_pass >= PASS_BUILD)
		start_runtime_job(cx, &translation->runtime_job);
	elaborate(cx, &translation->library, &translation->program);
	if (stops_after(translation, PASS_ELABORATE) && cx->options->task == TASK_LIST_POINTS)
		list_points(cx, stdout, &translation->program);
	else if (stops_after(translation, PASS_ELABORATE))
		print_program(cx, stdout, &translation->program);
	return true;
}

static bool generate(struct translation *translation)
{
	translation->code = emit_program(translation->cx, &translation->program);
	if (stops_after(translation, PASS_EMIT))
		fputs(translation->code, stdout);
	return true;
}

static bool build(struct translation *translation)
{
	await_runtime_job(translation->cx, &translation->runtime_job, translation->code);
	translation->module =
		build_module(translation->cx, &translation->program, translation->code);
	if (translation->module && stops_after(translation, PASS_BUILD))
		puts(translation->module);
	return translation->module;
}

static bool run(struct translation *translation)
{
	return launch_module(translation->cx, translation->module) == EXIT_SUCCESS;
}

static const struct {
	const char *name;
	bool (*perform)(struct translation *translation);
} passes[] = {
	[PASS_PARSE] = { "parse", parse },
	[PASS_ELABORATE] = { "elaborate", resolve },
	[PASS_EMIT] = { "generate C", generate },
	[PASS_BUILD] = { "build", build },
	[PASS_RUN] = { "run", run },
};

static bool translate(struct compilation *cx)
{
	struct translation translation = { .cx = cx };

	for (enum pass pass = PASS_PARSE; pass <= cx->options->last_pass; pass++) {
		double start = monotonic_seconds();

		cx->verbosity = cx->options->verbosity[pass];
		if (!passes[pass].perform(&translation) || cx->error_count) {
			job_cancel(&translation.runtime_job);
			return false;
		}
		if (cx->verbosity)
			report_progress("pass %d, %s: %.0f ms", pass, passes[pass].name,
					1000 * (monotonic_seconds() - start));
	}
	return true;
}

static bool check_tapsets(struct compilation *cx, struct library *library)
{
	size_t count = library->checked_file_count;
	struct program program = { 0 };

	if (!count && !cx->error_count) {
		report_error("there is no tapset in %s", cx->options->subject);
		report_hint("name a folder that holds .stp or .stpm files");
		return false;
	}
	elaborate(cx, library, &program);
	if (cx->error_count ||
	    (has_embedded_code(&program) &&
	     !check_embedded_code(cx, &program, emit_embedded_code(cx, &program))))
		return false;
	printf("%zu file%s checked for kernel %s, with no errors\n", count, count == 1 ? "" : "s",
	       cx->kernel->release);
	return true;
}

static bool examine_library(struct compilation *cx)
{
	struct library library = { 0 };

	library_load(cx, &library);
	switch (cx->options->task) {
	case TASK_CHECK_TAPSETS:
		return check_tapsets(cx, &library);
	case TASK_SHOW_DOC:
		return show_doc(cx, &library, cx->options->subject);
	case TASK_DUMP_FUNCTIONS:
		dump_functions(cx, &library);
		break;
	case TASK_DUMP_ALIASES:
		dump_aliases(cx, &library);
		break;
	default:
		dump_probe_types(cx);
	}
	return !cx->error_count;
}

static bool perform_task(struct compilation *cx)
{
	const struct options *options = cx->options;

	cx->verbosity = options->verbosity[PASS_PARSE];
	if (options->task == TASK_CLEAN_CACHE) {
		cache_clean(cx);
		return true;
	}
	guard_debuginfod_cache();
	cx->kernel = kernel_find(cx, options->kernel, options->in_vm);
	if (!cx->kernel)
		return false;
	if (options->task == TASK_SCRIPT || options->task == TASK_LIST_POINTS)
		return translate(cx);
	if (options->task == TASK_PREPARE)
		return prepare_kernel(cx);
	return examine_library(cx);
}

int main(int argc, char **argv)
{
	struct options options;
	struct compilation cx;
	enum options_result result = options_init(&options, argc, argv);
	bool ok = result == OPTIONS_ANSWERED;

	if (result == OPTIONS_READY) {
		compilation_init(&cx, &options);
		ok = perform_task(&cx);
		compilation_deinit(&cx);
	}
	options_deinit(&options);
	if (fflush(stdout) || ferror(stdout)) {
		report_error("cannot write to stdout: %m");
		ok = false;
	}
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
