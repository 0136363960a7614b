// SPDX-License-Identifier: GPL-2.0-or-later
/* Decides whether another user could change what a path leads to. */
#include "translator/base/exposure.h"

#include <limits.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>

#include "common/file.h"

/* The kernel's own limit. */
#define MOST_LINKS 40

/* An access control list that lets anyone else write shows in the group's bits. */
#define SHARED_MODE (S_IWGRP | S_IWOTH)

struct walk {
	unsigned int links;
	char *exposed; /* the first part of the path that is */
	uid_t owner; /* of that part, if its owner is the cause; else 0 */
};

/* The root of a user namespace cannot load modules, and sees the real root's files as nobody's. */
static bool is_real_root(void)
{
	static const char map[] = "/proc/self/uid_map";

	return !file_exists(map) || file_contains(map, "4294967295");
}

/* No user of a guest can write its share of the host's files, whatever owners and modes say. */
static bool is_on_guests_share(const struct stat *status)
{
	struct statfs mount;
	struct stat root;

	return !statfs("/", &mount) && mount.f_type == FUSE_SUPER_MAGIC &&
	       (mount.f_flags & ST_RDONLY) && !stat("/", &root) && root.st_dev == status->st_dev;
}

/* In a user namespace, root's files can show under another number. / is always among them. */
static bool is_roots(const struct stat *status)
{
	struct stat top;

	return !status->st_uid || (!stat("/", &top) && status->st_uid == top.st_uid);
}

static bool walk_path(struct walk *walk, const char *path, bool is_end);

static bool follow_link(struct walk *walk, const char *link, bool is_end)
{
	AUTO_FREE char *target = xcalloc(1, PATH_MAX + 1);
	AUTO_FREE char *path = NULL;

	if (++walk->links > MOST_LINKS || readlink(link, target, PATH_MAX) < 0)
		return false;
	path = text_printf("%.*s%s", *target == '/' ? 0 : (int)(lbasename(link) - link), link,
			   target);
	return walk_path(walk, path, is_end);
}

/* Looks at the last part of @path. Whether the walk can go on. */
static bool take_step(struct walk *walk, const char *path, bool is_end)
{
	struct stat status;

	if (lstat(path, &status))
		return false;
	if (!is_roots(&status) && !is_on_guests_share(&status))
		walk->owner = status.st_uid;
	else if (S_ISLNK(status.st_mode))
		return follow_link(walk, path, is_end);
	else if (!(status.st_mode & SHARED_MODE) || (!is_end && (status.st_mode & S_ISVTX)) ||
		 is_on_guests_share(&status))
		return true;
	walk->exposed = xstrdup(path);
	return false;
}

/* From the top down, so that each step is taken through what is already known to be safe. */
static bool walk_path(struct walk *walk, const char *path, bool is_end)
{
	AUTO_FREE char *prefix = xstrdup(path);
	bool goes_on = take_step(walk, "/", false);

	for (char *end = prefix + strspn(prefix, "/"); goes_on && *end;) {
		char *slash = strchrnul(end, '/');

		end = slash + strspn(slash, "/");
		*slash = '\0';
		goes_on = take_step(walk, prefix, is_end && !*end);
		if (*end)
			*slash = '/';
	}
	return goes_on;
}

char *find_exposed_part(const char *path)
{
	AUTO_FREE char *here = lrealpath(".");
	AUTO_FREE char *absolute = path[0] == '/' ? xstrdup(path) :
						    text_printf("%s/%s", here, path);
	struct walk walk = { 0 };

	if (!geteuid())
		walk_path(&walk, absolute, true);
	return walk.exposed;
}

char *exposure_of(const char *path)
{
	struct walk walk = { 0 };
	char *exposure = NULL;

	if (!geteuid() && !walk_path(&walk, path, true) && walk.exposed && is_real_root())
		exposure = walk.owner ?
				   text_printf("%s belongs to user %u", walk.exposed, walk.owner) :
				   text_printf("other users can write %s", walk.exposed);
	free(walk.exposed);
	return exposure;
}

bool is_exposed(const char *path)
{
	AUTO_FREE char *exposure = exposure_of(path);

	return exposure;
}

bool exists_unexposed(const char *path)
{
	struct walk walk = { 0 };
	bool is_safe = !geteuid() && walk_path(&walk, path, true);

	free(walk.exposed);
	return is_safe || (file_exists(path) && (geteuid() || !is_real_root()));
}
