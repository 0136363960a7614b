// SPDX-License-Identifier: GPL-2.0-or-later
/* See trust.h. */
#include "translator/sema/trust.h"

#include <libgen.h>
#include <limits.h>
#include <sys/stat.h>

/* As in the kernel. */
#define MOST_LINKS 40

/* In a user namespace, root's files can show under another number; / is always among them. */
static bool is_roots(const struct stat *status)
{
	struct stat top;

	return status->st_uid == 0 || (!stat("/", &top) && status->st_uid == top.st_uid);
}

/* In a sticky folder on the way, others cannot replace what is root's. */
static bool others_can_write(const struct stat *status, bool is_on_the_way)
{
	return !is_roots(status) ||
	       (!S_ISLNK(status->st_mode) && status->st_mode & (S_IWGRP | S_IWOTH) &&
		!(is_on_the_way && status->st_mode & S_ISVTX));
}

static char *check_path(const char *path, bool is_on_the_way, int *links_left);

static char *check_link_target(const char *link, const char *folder, bool is_on_the_way,
			       int *links_left)
{
	char target[PATH_MAX] = "";
	AUTO_FREE char *path = NULL;

	if (--*links_left < 0 || readlink(link, target, sizeof(target) - 1) < 0)
		return xstrdup(link);
	path = target[0] == '/' ? xstrdup(target) : text_printf("%s/%s", folder, target);
	return check_path(path, is_on_the_way, links_left);
}

/* @path is absolute. What does not exist is left for its reader to report. */
static char *check_path(const char *path, bool is_on_the_way, int *links_left)
{
	AUTO_FREE char *copy = xstrdup(path);
	const char *folder = dirname(copy);
	char *weak = streq(folder, path) ? NULL : check_path(folder, true, links_left);
	struct stat status;

	if (weak || lstat(path, &status))
		return weak;
	if (others_can_write(&status, is_on_the_way))
		return xstrdup(path);
	return S_ISLNK(status.st_mode) ?
		       check_link_target(path, folder, is_on_the_way, links_left) :
		       NULL;
}

char *find_writable_by_others(const char *path)
{
	AUTO_FREE char *here = lrealpath(".");
	AUTO_FREE char *absolute = path[0] == '/' ? xstrdup(path) :
						    text_printf("%s/%s", here, path);
	int links_left = MOST_LINKS;

	/* With a slash at its end, lstat() would follow a link. */
	for (char *end = strchr(absolute, '\0') - 1; end > absolute && *end == '/'; end--)
		*end = '\0';
	return check_path(absolute, false, &links_left);
}
