// SPDX-License-Identifier: GPL-2.0-or-later
/* tapline-run: runs a module that tapline has built. It needs no compiler, headers or debuginfo. */
#include <getopt.h>

#include "config.h"
#include "runtime/stager/run.h"

static const char usage[] =
	"Usage: tapline-run [OPTION]... MODULE.ko [GLOBAL=VALUE]...\n"
	"Run a module made by tapline -p4. Options may follow it.\n"
	"\n"
	"  -c COMMAND     start COMMAND once the probes are armed, and stop when it ends\n"
	"  -x PID         make PID the target\n"
	"  -N PID         have ns_pid() and its like go by the namespaces of PID\n"
	"  -T SECONDS     stop after SECONDS\n"
	"  -o FILE        write the script's output to FILE\n"
	"  --format=NAME  write its tables as text, json, csv, folded or html\n"
	"  -S MB[,COUNT]  start a new file every MB megabytes, and keep the last COUNT\n"
	"  -b MB          give each CPU this much buffer\n"
	"  --bulk         write a file for each CPU, for stap-merge\n"
	"  -v             say when the probes are armed, and list refused sites\n"
	"  -w             do not show the script's warnings\n"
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

/* The words that are not options: the module, and then settings of globals. */
static bool take_operands(struct run_options *options, char *const *words)
{
	if (!*words) {
		report_error("no module given");
		report_hint("usage: tapline-run [OPTION]... MODULE.ko [GLOBAL=VALUE]...");
		return false;
	}
	while (*++words) {
		if (!strchr(*words, '=')) {
			report_error("more than one module given");
			report_hint(
				"only GLOBAL=VALUE may follow the module; quote the command of -c");
			return false;
		}
		if (!run_options_take(options, RUN_OPTION_GLOBAL, *words))
			return false;
	}
	return true;
}

static bool run_command_line(struct run_options *options, int argc, char **argv)
{
	static const struct option long_options[] = {
		{ "bulk", no_argument, NULL, RUN_OPTION_BULK },
		{ "format", required_argument, NULL, RUN_OPTION_FORMAT },
		{ "help", no_argument, NULL, 'h' },
		{ "target-namespaces", required_argument, NULL, 'N' },
		{ "version", no_argument, NULL, 'V' },
		{ 0 },
	};
	int code;

	while ((code = getopt_long(argc, argv, ":hV" RUN_OPTION_LETTERS, long_options, NULL)) > 0) {
		if (code == 'h' || code == 'V') {
			fputs(code == 'h' ? usage : "tapline-run " PACKAGE_VERSION "\n", stdout);
			return true;
		}
		if (code == '?' || code == ':') {
			report_bad_option(code, argv);
			return false;
		}
		if (!run_options_take(options, code, optarg))
			return false;
	}
	return take_operands(options, argv + optind) && run_options_check(options) &&
	       run_file(argv[optind], options);
}

int main(int argc, char **argv)
{
	struct run_options options = { 0 };
	bool ok = run_command_line(&options, argc, argv);

	run_options_deinit(&options);
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
