// SPDX-License-Identifier: GPL-2.0-or-later
/* See cache.h. */
#include "translator/cache.h"

#include <errno.h>
#include <libgen.h>

#include "common/file.h"
#include "translator/paths.h"

const char *cache_path(struct compilation *cx, const char *name)
{
	AUTO_FREE char *folder = cache_folder();

	return arena_printf(cx, "%s/%s", folder, name);
}

bool cache_store(struct compilation *cx, const char *name, const void *data, size_t size)
{
	const char *path = cache_path(cx, name);

	return make_folders(dirname(arena_printf(cx, "%s", path))) &&
	       replace_file(path, data, size);
}

void report_cache_failure(void)
{
	int error = errno;
	AUTO_FREE char *folder = cache_folder();

	report_error("cannot write to the cache in %s: %s", folder, strerror(error));
	report_hint("make room there, or set TAPLINE_CACHE to a folder that you can write");
}
