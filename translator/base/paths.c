// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds Tapline's own files. */
#include "translator/base/paths.h"

#include <libgen.h>
#include <pwd.h>
#include <sys/stat.h>

#include "common/file.h"
#include "locations.h"
#include "translator/base/exposure.h"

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

/* By the user database, which sudo does not leave pointing at another user's. */
static char *own_folder(const char *in_home, const char *name)
{
	const struct passwd *user = getpwuid(geteuid());

	return text_printf("%s/%s/%s", user ? user->pw_dir : "", in_home, name);
}

/* Takes over @path, which is in @base. su can keep the variables of any user, not only sudo. */
static char *if_ours(const char *base, char *path)
{
	struct stat status;

	if ((stat(base, &status) || status.st_uid == geteuid()) && !is_exposed(path))
		return path;
	free(path);
	return NULL;
}

static char *user_folder(const char *variable, const char *in_home, const char *name)
{
	const char *base = getenv(variable), *home = getenv("HOME");
	char *path = NULL;

	if (base && base[0] == '/')
		path = if_ours(base, text_printf("%s/%s", base, name));
	if (!path && home && home[0] == '/')
		path = if_ours(home, text_printf("%s/%s/%s", home, in_home, name));
	return path ? path : own_folder(in_home, name);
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

char *choose_cache_folder(void)
{
	char *chosen = chosen_folder("TAPLINE_CACHE"), *usual;
	AUTO_FREE char *exposure = chosen ? exposure_of(chosen) : NULL;

	if (chosen && !exposure)
		return chosen;
	usual = user_folder("XDG_CACHE_HOME", ".cache", "tapline");
	if (exposure) {
		report_warning("root does not trust TAPLINE_CACHE, because %s", exposure);
		report_hint("%s is used; name a folder that only root can change, or unset it",
			    usual);
	}
	free(chosen);
	return usual;
}

static bool is_exposed_in(const char *variable, const char *name)
{
	AUTO_FREE char *base = chosen_folder(variable);
	AUTO_FREE char *path = base ? text_printf("%s/%s", base, name) : NULL;

	return path && is_exposed(path);
}

/* These are the places that debuginfod-client-config(7) lists. */
void protect_debuginfod_cache(void)
{
	static const char variable[] = "DEBUGINFOD_CACHE_PATH", name[] = "debuginfod_client";
	const char *servers = getenv("DEBUGINFOD_URLS");
	AUTO_FREE char *own = NULL;

	if (!servers || !*servers)
		return;
	if (getenv(variable) ? is_exposed_in(variable, "") :
			       is_exposed_in("XDG_CACHE_HOME", name) ||
				       is_exposed_in("HOME", ".cache/debuginfod_client") ||
				       is_exposed_in("HOME", ".debuginfod_client_cache")) {
		own = user_folder("XDG_CACHE_HOME", ".cache", name);
		setenv(variable, own, true);
	}
}

char *fetched_kernels_folder(void)
{
	char *chosen = chosen_folder("TAPLINE_KERNELS");

	return chosen ? chosen : user_folder("XDG_DATA_HOME", ".local/share", "tapline/kernels");
}
