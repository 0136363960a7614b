// SPDX-License-Identifier: GPL-2.0-or-later
/* Makes private folders, and removes those that were abandoned. */
#include "translator/cache/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "common/file.h"
#include "translator/base/exposure.h"

#define PREFIX "tapline."

/* Made once the folder is locked. A folder without it was kept, or is not ours at all. */
#define MARK ".disposable"

static bool is_plain_path(const char *path)
{
	while (is_word_byte(*path) || (*path && strchr("/.-", *path)))
		path++;
	return !*path;
}

/* kbuild resolves links, and quotes nothing. */
static const char *choose_parent(struct compilation *cx)
{
	const char *wanted = getenv("TMPDIR");

	if (!wanted || wanted[0] != '/')
		return "/tmp";
	wanted = arena_adopt(cx, lrealpath(wanted));
	return is_plain_path(wanted) && !is_exposed(arena_printf(cx, "%s/" PREFIX, wanted)) ?
		       wanted :
		       "/tmp";
}

static int open_folder(const char *path)
{
	return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static void remove_abandoned(const char *parent)
{
	AUTO_WORDS char **paths = find_files(parent, PREFIX "??????");

	for (char **path = paths; *path; path++) {
		AUTO_CLOSE int fd = open_folder(*path);
		struct stat status;

		if (fd >= 0 && !fstat(fd, &status) && status.st_uid == geteuid() &&
		    !(status.st_mode & (S_IRWXG | S_IRWXO)) && !flock(fd, LOCK_EX | LOCK_NB) &&
		    !faccessat(fd, MARK, F_OK, 0))
			remove_tree(*path);
	}
}

static void destroy(void *scratch)
{
	scratch_destroy(scratch);
}

struct scratch *scratch_create(struct compilation *cx)
{
	const char *parent = choose_parent(cx);
	char *path = arena_printf(cx, "%s/" PREFIX "XXXXXX", parent);
	struct scratch *scratch = NEW(cx, struct scratch);

	remove_abandoned(parent);
	scratch->fd = mkdtemp(path) ? open_folder(path) : -1;
	if (scratch->fd < 0) {
		report_error("cannot make a folder in %s: %m", parent);
		report_hint("set TMPDIR to a folder that you can write");
		return NULL;
	}
	scratch->path = arena_adopt(cx, lrealpath(path));
	if (!TEMP_FAILURE_RETRY(flock(scratch->fd, LOCK_EX)))
		mknodat(scratch->fd, MARK, S_IFREG | 0600, 0);
	compilation_defer(cx, destroy, scratch);
	return scratch;
}

void scratch_destroy(struct scratch *scratch)
{
	if (scratch && scratch->fd >= 0)
		remove_tree(scratch->path);
	scratch_keep(scratch);
}

void scratch_keep(struct scratch *scratch)
{
	if (!scratch || scratch->fd < 0)
		return;
	unlinkat(scratch->fd, MARK, 0);
	close(scratch->fd);
	scratch->fd = -1;
}
