// SPDX-License-Identifier: GPL-2.0-or-later
/* See paths.h. */
#include "translator/paths.h"

#include <libgen.h>
#include <pwd.h>
#include <sys/stat.h>

#include "common/file.h"
#include "locations.h"

/* The build leaves this link to the source tree beside the programs. */
#define SOURCE_LINK "source-tree"

static char *own_path(const char *in_build_folder, const char *installed, const char *name)
{
	AUTO_FREE char *program = lrealpath("/proc/self/exe");
	const char *folder = dirname(program);
	AUTO_FREE char *link = text_printf("%s/" SOURCE_LINK, folder);
	AUTO_FREE char *path = file_exists(link) ?
				       text_printf("%s/%s/%s", folder, in_build_folder, name) :
				       text_printf("%s/%s", installed, name);

	return lrealpath(path);
}

char *data_path(const char *name)
{
	return own_path(SOURCE_LINK, TAPLINE_DATADIR, name);
}

char *stager_path(void)
{
	return own_path(".", TAPLINE_BINDIR, "tapline-run");
}

char *guest_init_path(void)
{
	return own_path(".", TAPLINE_LIBEXECDIR, "tapline-guest-init");
}

/* sudo may keep another user's variables, and root must not load modules that they can write. */
static bool is_another_users(const char *folder)
{
	struct stat status;

	return !stat(folder, &status) && status.st_uid != geteuid();
}

static char *user_folder(const char *variable, const char *in_home, const char *name)
{
	const char *base = getenv(variable), *home = getenv("HOME");
	const struct passwd *user;

	if (base && base[0] == '/' && !is_another_users(base))
		return text_printf("%s/%s", base, name);
	if ((!home || home[0] != '/' || is_another_users(home)) && (user = getpwuid(geteuid())))
		home = user->pw_dir;
	return text_printf("%s/%s/%s", home ? home : "", in_home, name);
}

static char *chosen_folder(const char *variable)
{
	const char *path = getenv(variable);
	AUTO_FREE char *here = NULL;

	if (!path || !*path)
		return NULL;
	if (path[0] == '/')
		return xstrdup(path);
	here = lrealpath(".");
	return text_printf("%s/%s", here, path);
}

const char *site_tapsets_folder(void)
{
	return TAPLINE_SYSCONFDIR "/tapline/tapsets";
}

char *user_tapsets_folder(void)
{
	return user_folder("XDG_CONFIG_HOME", ".config", "tapline/tapsets");
}

char *cache_folder(void)
{
	char *chosen = chosen_folder("TAPLINE_CACHE");

	return chosen ? chosen : user_folder("XDG_CACHE_HOME", ".cache", "tapline");
}

char *fetched_kernels_folder(void)
{
	char *chosen = chosen_folder("TAPLINE_KERNELS");

	return chosen ? chosen : user_folder("XDG_DATA_HOME", ".local/share", "tapline/kernels");
}
