// SPDX-License-Identifier: GPL-2.0-or-later
/* Runs the passes in order, and stops after the one that -p names. */
#include "translator/driver/passes.h"

#include "translator/base/options.h"
#include "translator/build/build.h"
#include "translator/build/signing.h"
#include "translator/driver/prepare.h"
#include "translator/emit/emit.h"
#include "translator/launch/launch.h"
#include "translator/sema/elaborate.h"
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

	parse_script(translation->cx, &translation->library);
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
	if (cx->options->last_pass == PASS_RUN && !cx->options->remote.hosts &&
	    !(launch_check(cx) && run_options_check_target(run)))
		return false;
	if (cx->options->last_pass >= PASS_BUILD && cx->options->signs && !check_signing(cx))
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

static const struct {
	const char *name;
	bool (*perform)(struct translation *translation);
} passes[] = {
	[PASS_PARSE] = { "parse", parse },
	[PASS_ELABORATE] = { "elaborate", resolve },
	[PASS_EMIT] = { "generate C", generate },
	[PASS_BUILD] = { "build", build },
	[PASS_RUN] = { "run" },
};

void report_pass(const struct compilation *cx, enum pass pass, double start)
{
	if (cx->verbosity)
		report_progress("pass %d, %s: %.0f ms", pass, passes[pass].name,
				1000 * (monotonic_seconds() - start));
}

bool translate(struct compilation *cx, const char **module)
{
	struct translation translation = { .cx = cx };

	for (enum pass pass = PASS_PARSE; pass <= MIN(cx->options->last_pass, PASS_BUILD); pass++) {
		double start = monotonic_seconds();

		cx->verbosity = cx->options->verbosity[pass];
		if (!passes[pass].perform(&translation) || cx->error_count) {
			job_cancel(&translation.runtime_job);
			return false;
		}
		report_pass(cx, pass, start);
	}
	*module = translation.module;
	return true;
}
