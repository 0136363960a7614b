// SPDX-License-Identifier: GPL-2.0-or-later
/* tapline: translates a script, builds its module, and runs it. */
#include "translator/build/build.h"
#include "translator/emit/emit.h"
#include "translator/kernel.h"
#include "translator/launch/launch.h"
#include "translator/options.h"
#include "translator/sema/listing.h"
#include "translator/syntax/printer.h"

/* What each pass leaves for the next. */
struct translation {
	struct compilation *cx;
	struct library library;
	struct program program;
	const char *code;
	const char *module;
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
	elaborate(cx, &translation->library, &translation->program);
	if (stops_after(translation, PASS_ELABORATE) && cx->options->listed_point)
		list_points(cx, stdout, &translation->program);
	else if (stops_after(translation, PASS_ELABORATE))
		print_program(stdout, &translation->program);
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
	translation->module = build_module(translation->cx, translation->code);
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

	cx->kernel = kernel_find(cx, cx->options->kernel, cx->options->in_vm);
	if (!cx->kernel)
		return false;
	for (enum pass pass = PASS_PARSE; pass <= cx->options->last_pass; pass++) {
		double start = monotonic_seconds();

		if (!passes[pass].perform(&translation) || cx->error_count)
			return false;
		if (cx->options->run.verbosity)
			report_progress("pass %d, %s: %.0f ms", pass, passes[pass].name,
					1000 * (monotonic_seconds() - start));
	}
	return true;
}

int main(int argc, char **argv)
{
	struct options options;
	struct compilation cx;
	enum options_result result = options_init(&options, argc, argv);
	bool ok = result == OPTIONS_ANSWERED;

	if (result == OPTIONS_READY) {
		compilation_init(&cx, &options);
		ok = translate(&cx);
		compilation_deinit(&cx);
	}
	options_deinit(&options);
	if (fflush(stdout) || ferror(stdout)) {
		report_error("cannot write to stdout: %m");
		ok = false;
	}
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
