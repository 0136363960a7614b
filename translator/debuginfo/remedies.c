// SPDX-License-Identifier: GPL-2.0-or-later
/* See remedies.h. */
#include "translator/debuginfo/remedies.h"

#include "common/file.h"
#include "translator/kernel.h"
#include "translator/sysroot.h"

/* A derivative comes before what it is derived from. */
static const struct package {
	const char *distribution, *prefix, *suffix;
} packages[] = {
	{ "ubuntu", "linux-image-", "-dbgsym" },      { "debian", "linux-image-", "-dbg" },
	{ "fedora", "kernel-debuginfo-", "" },	      { "rhel", "kernel-debuginfo-", "" },
	{ "suse", "kernel-default-debuginfo", NULL },
};

/* The values of ID and ID_LIKE in os-release(5). */
static const char *distribution_names(struct compilation *cx)
{
	const char *path = sysroot_resolve(cx, "/etc/os-release"), *names = "";
	char *rest =
		path ? arena_adopt(cx, read_file(arena_printf(cx, "%s%s", sysroot_folder(cx), path),
						 NULL)) :
		       NULL;

	while (rest) {
		const char *line = strsep(&rest, "\n");

		if (starts_with(line, "ID=") || starts_with(line, "ID_LIKE="))
			names = arena_printf(cx, "%s %s", names, strchr(line, '=') + 1);
	}
	return names;
}

const char *kernel_debuginfo_remedy(struct compilation *cx)
{
	const char *names = distribution_names(cx), *release = cx->kernel->release;

	if (cx->kernel->is_build_tree)
		return "build the kernel with CONFIG_DEBUG_INFO";
	for (const struct package *package = packages; package < packages + ARRAY_SIZE(packages);
	     package++) {
		if (strstr(names, package->distribution))
			return arena_printf(cx, "install the package %s%s%s", package->prefix,
					    package->suffix ? release : "",
					    package->suffix ? package->suffix : "");
	}
	return arena_printf(cx, "install this distribution's debuginfo for kernel %s", release);
}

struct problem missing_debuginfo(struct compilation *cx, struct image *image, const char *what)
{
	const char *remedy = "build it with -g, or install its -dbgsym package", *searched = "";
	const char *servers = getenv("DEBUGINFOD_URLS");

	if (image->is_kernel)
		remedy = image->is_out_of_tree ? "build the module with -g, and do not strip it" :
						 kernel_debuginfo_remedy(cx);
	FOR_EACH(path, image->debuginfo_paths)
		searched = arena_printf(cx, "%s%s%s", searched, *searched ? ", " : "; searched ",
					path);
	if (servers && *servers && image->may_fetch)
		searched = arena_printf(cx, "%s%s%s", searched, *searched ? ", " : "; searched ",
					servers);
	else if (image->is_kernel && !image->is_out_of_tree && !(servers && *servers))
		remedy = arena_printf(cx, "%s, or set DEBUGINFOD_URLS", remedy);
	return (struct problem){
		arena_printf(cx, "%s need the debuginfo of %s, which is missing", what,
			     image_title(cx, image)),
		arena_printf(cx, "%s%s", remedy, searched),
	};
}
