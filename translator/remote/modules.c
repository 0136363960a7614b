// SPDX-License-Identifier: GPL-2.0-or-later
/* Builds and keeps a module for each of the hosts' kernels. */
#include "translator/remote/modules.h"

#include <sys/mman.h>

#include "common/file.h"
#include "translator/driver/passes.h"
#include "translator/kernel/kernel.h"

static bool is_kernel_of(struct compilation *cx, const struct host *host)
{
	const char *version = kernel_build_version(cx, cx->kernel);

	if (!streq(cx->kernel->release, host->release))
		report_error("%s runs kernel %s, not %s", host->name, host->release,
			     cx->kernel->release);
	else if (version && !streq(version, host->version))
		report_error("%s runs another build of kernel %s: \"%s\", not \"%s\"", host->name,
			     host->release, host->version, version);
	else
		return true;
	report_hint("install that kernel's own headers here, or give its build tree with -r");
	return false;
}

static bool read_module(struct module_file *module, const char *path)
{
	if (module_file_init(module, path))
		return true;
	report_error("cannot read %s: %m", path);
	return false;
}

static bool make_module(const struct host *host, struct module_file *module)
{
	struct options options = *host->options;
	const char *path = NULL;
	struct compilation cx;
	bool ok;

	/* A process of ours that has the same number is nothing to the script. */
	options.run.pid = 0;
	compilation_init(&cx, &options);
	cx.verbosity = options.verbosity[PASS_PARSE];
	if (cx.verbosity)
		report_progress("translating for kernel %s", host->release);
	cx.kernel = kernel_find(&cx, options.kernel ? options.kernel : host->release, false);
	ok = cx.kernel && is_kernel_of(&cx, host) && translate(&cx, &path) &&
	     (options.last_pass != PASS_RUN || read_module(module, path));
	compilation_deinit(&cx);
	return ok;
}

/* Each translation opens /dev/stdin anew, and a pipe could serve only the first. */
static void save_standard_input(void)
{
	size_t size;
	AUTO_FREE char *script = read_file_up_to("/dev/stdin", LARGEST_SOURCE_BYTES, &size);
	AUTO_CLOSE int copy = memfd_create("script", 0);

	if (script && write_all(copy, script, size))
		dup2(copy, STDIN_FILENO);
}

static bool share_kernel(const struct host *a, const struct host *b)
{
	return streq(a->release, b->release) && streq(a->version, b->version);
}

static bool is_waiting(const struct host *host)
{
	return host->greeting && !host->has_failed && !host->module;
}

/* -m keeps a module in this folder, and there is room for only one. */
static bool may_keep_module(const struct host *host, size_t made)
{
	if (!made || !host->options->module_name || host->options->last_pass != PASS_BUILD)
		return true;
	report_error("%s.ko is for one kernel, and the hosts run several",
		     host->options->module_name);
	report_hint("leave out -m, or compile for each kernel by itself");
	return false;
}

void make_modules(struct host *hosts, size_t count, struct module_file *modules)
{
	const char *script = hosts->options->script_path;
	size_t made = 0;

	if (script && streq(script, "-"))
		save_standard_input();
	for (size_t first = 0; first < count; first++) {
		bool ok;

		if (!is_waiting(&hosts[first]))
			continue;
		ok = may_keep_module(&hosts[first], made) &&
		     make_module(&hosts[first], &modules[first]);
		made += ok;
		for (struct host *host = &hosts[first]; host < hosts + count; host++) {
			if (!is_waiting(host) || !share_kernel(host, &hosts[first]))
				continue;
			host->module = ok ? &modules[first] : NULL;
			host->has_failed = !ok;
			if (!ok)
				report_error("%s: there is no module for its kernel, %s",
					     host->name, host->release);
		}
	}
}
