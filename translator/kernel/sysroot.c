// SPDX-License-Identifier: GPL-2.0-or-later
/* Resolves paths within a sysroot. */
#include "translator/kernel/sysroot.h"

#include <paths.h>

#include "common/mappings.h"
#include "translator/base/options.h"

const char *sysroot_folder(struct compilation *cx)
{
	const char *given = cx->options->sysroot;
	const char *folder = given ? arena_adopt(cx, lrealpath(given)) : "/";

	return streq(folder, "/") ? "" : folder;
}

const char *sysroot_resolve(struct compilation *cx, const char *path)
{
	const char *folder = sysroot_folder(cx);

	return arena_adopt(cx, resolve_in_root(*folder ? folder : "/", path));
}

const char *sysroot_find_program(struct compilation *cx, const char *name)
{
	const char *search = cx->options->target_path ? cx->options->target_path : getenv("PATH");
	char *folders = arena_printf(cx, "%s", search ? search : _PATH_STDPATH);
	const char *found = NULL;

	if (strchr(name, '/'))
		return sysroot_resolve(cx, name);
	while (folders && !found)
		found = sysroot_resolve(cx, arena_printf(cx, "%s/%s", strsep(&folders, ":"), name));
	return found;
}
