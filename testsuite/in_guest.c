// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * in-guest [OPTION]... KERNEL COMMAND...: runs a command in the machine that --vm would boot, or in
 * one that the options describe: see docs/testing.md. --parallel needs QEMU 10, since QEMU 7
 * then breaks a guest that patches its code.
 * in-guest --describe KERNEL: prints where that kernel's files are.
 */
#include <getopt.h>

#include "translator/arch/backends.h"
#include "translator/base/options.h"
#include "translator/kernel/kernel.h"
#include "translator/launch/vm.h"

static int describe(struct compilation *cx)
{
	printf("release=%s\nheaders=%s\nimage=%s\nmodules=%s\nvmlinux=%s\n", cx->kernel->release,
	       cx->kernel->build_folder, cx->kernel->boot_image, cx->kernel->modules_folder,
	       kernel_debuginfo_paths(cx, cx->kernel).items[0]);
	return EXIT_SUCCESS;
}

/* Returns the first letter of the last option, 0 if there is none, or '?'. */
static int take_options(int argc, char **argv, struct options *options)
{
	static const struct option known[] = {
		{ "boot", required_argument, NULL, 'b' },
		{ "cpus", required_argument, NULL, 'c' },
		{ "describe", no_argument, NULL, 'd' },
		{ "instructions", no_argument, NULL, 'i' },
		{ "model", required_argument, NULL, 'm' },
		{ "parallel", no_argument, NULL, 'p' },
		{ "possible", required_argument, NULL, 'P' },
		{ "sleeps", no_argument, NULL, 's' },
		{ 0 },
	};
	struct vm_hardware *hardware = &options->hardware;
	int letter, last = 0;

	while (last != '?' && (letter = getopt_long(argc, argv, "+", known, NULL)) >= 0) {
		if (letter == 'b')
			add_word(&hardware->kernel_arguments, "%s", optarg);
		else if (letter == 'c')
			hardware->cpus = optarg;
		else if (letter == 'm')
			hardware->processor = optarg;
		else if (letter == 'P')
			hardware->possible_cpus = optarg;
		options->count_instructions |= letter == 'i';
		hardware->has_parallel_cpus |= letter == 'p';
		hardware->can_sleep |= letter == 's';
		last = letter;
	}
	return last;
}

int main(int argc, char **argv)
{
	static struct options options;
	int last = take_options(argc, argv, &options), status = EXIT_FAILURE;
	bool describes = last == 'd';
	char **words = argv + optind;
	struct compilation cx;

	if (last == '?' || argc - optind < (describes ? 1 : 2)) {
		report_error("usage: in-guest [OPTION]... KERNEL COMMAND..., or --describe KERNEL");
		return EXIT_FAILURE;
	}
	options.backend = native_backend();
	compilation_init(&cx, &options);
	cx.kernel = kernel_find(&cx, words[0], true);
	if (cx.kernel && describes)
		status = describe(&cx);
	else if (cx.kernel && vm_check(&cx))
		status = vm_run(&cx, words + 1, &(struct output){ .fd = STDOUT_FILENO });
	compilation_deinit(&cx);
	return status < 0 ? EXIT_FAILURE : status;
}
