// SPDX-License-Identifier: GPL-2.0-or-later
/* Opens files in a thread that has taken another user's ids. */
#include "stager/sandbox/rights.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <linux/magic.h>
#include <sys/fsuid.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>

#include "common/file.h"
#include "common/mappings.h"
#include "common/threads.h"

/* Asking for a user's groups could wait for a daemon that is being traced, so the file's serves. */
struct rights owner_rights(int fd)
{
	struct stat status;

	if (fstat(fd, &status))
		return NOBODY_RIGHTS;
	/* chown USER leaves root's group on a file. */
	return (struct rights){ .user = status.st_uid,
				.group = status.st_gid ? status.st_gid : NOBODY };
}

struct rights owner_rights_here(int fd)
{
	struct rights rights = owner_rights(fd);
	AUTO_FREE char *name = rights.user ? NULL : name_of_descriptor(fd);
	AUTO_CLOSE int named = name ? open(name, O_PATH | O_CLOEXEC) : -1;

	return rights.user || have_same_file(fd, named) ? rights : NOBODY_RIGHTS;
}

struct rights common_rights(struct rights a, struct rights b)
{
	if (!a.user || !b.user)
		return a.user ? a : b;
	return (struct rights){ .user = a.user == b.user ? a.user : NOBODY,
				.group = a.group == b.group ? a.group : NOBODY };
}

bool drop_capabilities(void)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = { 0 };

	return !syscall(SYS_capset, &header, none);
}

/* The kernel's other filesystems give their files no size. */
static bool is_plain(int fd)
{
	struct statfs filesystem;
	struct stat status;

	return !fstat(fd, &status) && S_ISREG(status.st_mode) && status.st_size &&
	       !fstatfs(fd, &filesystem) && filesystem.f_type != PROC_SUPER_MAGIC &&
	       filesystem.f_type != SYSFS_MAGIC && filesystem.f_type != DEBUGFS_MAGIC;
}

struct opening {
	struct rights rights;
	int folder;
	const char *path;
	uint64_t resolve;
	int result; /* a descriptor, or a negative errno */
};

/* O_PATH reaches no driver, and the second open gets the very file that was examined. */
static int examine_and_open(const struct opening *opening)
{
	struct open_how how = { .flags = O_PATH | O_CLOEXEC, .resolve = opening->resolve };
	AUTO_CLOSE int found =
		(int)syscall(SYS_openat2, opening->folder, opening->path, &how, sizeof(how));
	char link[sizeof("/proc/self/fd/-2147483648")];
	int fd;

	if (found < 0)
		return errno == EACCES ? -ENOENT : -errno;
	if (!is_plain(found))
		return -ENOEXEC;
	snprintf(link, sizeof(link), "/proc/self/fd/%d", found);
	fd = open(link, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	return fd < 0 ? -errno : fd;
}

/* The C library's setgroups() would change every thread. */
static void *open_as_user(void *argument)
{
	struct opening *opening = argument;
	struct rights rights = opening->rights;

	setfsgid(rights.group);
	setfsuid(rights.user);
	if (!syscall(SYS_setgroups, 0, NULL) && (gid_t)setfsgid((gid_t)-1) == rights.group &&
	    (uid_t)setfsuid((uid_t)-1) == rights.user && drop_capabilities())
		opening->result = examine_and_open(opening);
	return NULL;
}

/* A thread that changes its ids loses its parent-death signal, so one is made for the purpose. */
int open_plain_file(struct rights rights, int folder, const char *path, uint64_t resolve)
{
	struct opening opening = { .rights = rights,
				   .folder = folder,
				   .path = path,
				   .resolve = resolve,
				   .result = -EPERM };
	pthread_t thread;

	if (!rights.user || geteuid()) {
		opening.result = examine_and_open(&opening);
	} else if (start_thread(&thread, open_as_user, &opening)) {
		pthread_join(thread, NULL);
		/* The change of ids has also switched off the core dumps of the whole process. */
		prctl(PR_SET_DUMPABLE, 1);
	}
	if (opening.result >= 0)
		return opening.result;
	errno = -opening.result;
	return -1;
}
