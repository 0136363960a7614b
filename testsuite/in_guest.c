// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * in-guest [--instructions | --parallel] KERNEL COMMAND...: runs a command in the machine that --vm
 * would boot. With --parallel, probes must be armed and disarmed only while the machine is idle.
 * in-guest --describe KERNEL: prints where that kernel's files are.
 */
#include "translator/base/kernel.h"
#include "translator/base/options.h"
#include "translator/launch/vm.h"

static int describe(struct compilation *cx)
{
	printf("release=%s\nheaders=%s\nimage=%s\nmodules=%s\nvmlinux=%s\n", cx->kernel->release,
	       cx->kernel->build_folder, cx->kernel->boot_image, cx->kernel->modules_folder,
	       kernel_debuginfo_paths(cx, cx->kernel).items[0]);
	return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
	bool describes = argc == 3 && streq(argv[1], "--describe");
	struct options options = {
		.count_instructions = argc > 3 && streq(argv[1], "--instructions"),
		.parallel_cpus = argc > 3 && streq(argv[1], "--parallel"),
	};
	char **words =
		argv + 1 + (describes || options.count_instructions || options.parallel_cpus);
	struct compilation cx;
	int status = EXIT_FAILURE;

	if (argc < 3) {
		report_error("usage: in-guest [--instructions | --parallel] KERNEL COMMAND..., or "
			     "--describe KERNEL");
		return EXIT_FAILURE;
	}
	compilation_init(&cx, &options);
	cx.kernel = kernel_find(&cx, words[0], true);
	if (cx.kernel && describes)
		status = describe(&cx);
	else if (cx.kernel && vm_check(&cx))
		status = vm_run(&cx, words + 1, &(struct output){ .fd = STDOUT_FILENO });
	compilation_deinit(&cx);
	return status < 0 ? EXIT_FAILURE : status;
}
