// SPDX-License-Identifier: GPL-2.0-or-later
/* tapline-run: runs a module that tapline has built. It needs no compiler, headers or debuginfo. */
#include <getopt.h>

#include "config.h"
#include "runtime/stager/run.h"

static const char usage[] =
	"Usage: tapline-run [OPTION]... MODULE.ko [OPTION]...\n"
	"Run a module made by tapline -p4.\n"
	"\n"
	"  -c COMMAND  start COMMAND once the probes are armed, and stop when it ends\n"
	"  -x PID      make PID the target\n"
	"  -o FILE     write the script's output to FILE\n"
	"  -T SECONDS  stop after SECONDS\n"
	"  -v          say when the probes are armed, and list refused sites\n"
	"  -w          do not show the script's warnings\n"
	"  -h, --help\n"
	"  -V, --version\n";

static bool check_privilege(void)
{
	if (geteuid() == 0)
		return true;
	report_error("loading a module needs root");
	report_hint("use sudo, or try the script without root or risk: tapline --vm SCRIPT");
	return false;
}

static bool run_file(const char *path, const struct run_options *options)
{
	struct module_file module;
	struct module_info info;
	bool ok;

	if (!module_file_init(&module, path)) {
		report_error("cannot read %s: %m", path);
		report_hint("give the path of a module made with: tapline -p4 -m NAME SCRIPT");
		return false;
	}
	ok = module_info_init(&info, &module, path) && check_privilege() &&
	     module_info_check_kernel(&info, path) && run_options_check_target(options) &&
	     run_module(&module, &info, options);
	module_info_deinit(&info);
	module_file_deinit(&module);
	return ok;
}

int main(int argc, char **argv)
{
	static const struct option long_options[] = {
		{ "help", no_argument, NULL, 'h' },
		{ "version", no_argument, NULL, 'V' },
		{ 0 },
	};
	struct run_options options = { 0 };
	int letter;

	while ((letter = getopt_long(argc, argv, ":hV" RUN_OPTION_LETTERS, long_options, NULL)) >
	       0) {
		if (letter == 'h' || letter == 'V') {
			fputs(letter == 'h' ? usage : "tapline-run " PACKAGE_VERSION "\n", stdout);
			return EXIT_SUCCESS;
		}
		if (letter == '?' || letter == ':') {
			report_bad_option(letter, argv);
			return EXIT_FAILURE;
		}
		if (!run_options_take(&options, letter, optarg))
			return EXIT_FAILURE;
	}
	if (optind != argc - 1) {
		report_error(optind == argc ? "no module given" : "more than one module given");
		report_hint("usage: tapline-run [OPTION]... MODULE.ko; quote the command of -c");
		return EXIT_FAILURE;
	}
	return run_file(argv[optind], &options) ? EXIT_SUCCESS : EXIT_FAILURE;
}
