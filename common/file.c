// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads, writes, replaces and finds files. */
#include "common/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <paths.h>
#include <poll.h>
#include <sys/stat.h>

char *read_file_up_to(const char *path, size_t most, size_t *size)
{
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
	size_t used = 0, capacity = 0;
	char *data = NULL;
	ssize_t got = 0;

	if (fd < 0)
		return NULL;
	do {
		used += (size_t)got;
		if (used > most) {
			errno = EFBIG;
			got = -1;
			break;
		}
		if (used == capacity) {
			capacity = capacity ? 4 * capacity : (size_t)64 * 1024;
			data = xrealloc(data, capacity + 1);
		}
		got = TEMP_FAILURE_RETRY(read(fd, data + used, capacity - used));
	} while (got > 0);
	if (got < 0) {
		free(data);
		return NULL;
	}
	data[used] = '\0';
	if (size)
		*size = used;
	return data;
}

char *read_file(const char *path, size_t *size)
{
	return read_file_up_to(path, SIZE_MAX, size);
}

char *read_start(int fd, size_t size)
{
	char *data = xcalloc(size + 1, 1);

	errno = 0;
	if (read_all(fd, data, size) || !errno)
		return data;
	free(data);
	return NULL;
}

bool file_contains(const char *path, const char *text)
{
	AUTO_FREE char *contents = read_file(path, NULL);

	return contents && strstr(contents, text);
}

bool have_same_file(int a, int b)
{
	struct stat first, second;

	return !fstat(a, &first) && !fstat(b, &second) && first.st_dev == second.st_dev &&
	       first.st_ino == second.st_ino;
}

bool read_all(int fd, void *data, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t got = TEMP_FAILURE_RETRY(read(fd, (char *)data + done, size - done));

		if (got <= 0)
			return false;
		done += (size_t)got;
	}
	return true;
}

bool write_all(int fd, const void *data, size_t size)
{
	while (size) {
		ssize_t done = TEMP_FAILURE_RETRY(write(fd, data, size));

		if (done < 0 && errno == EAGAIN) {
			poll(&(struct pollfd){ .fd = fd, .events = POLLOUT }, 1, -1);
			continue;
		}
		if (done < 0)
			return false;
		data = (const char *)data + done;
		size -= (size_t)done;
	}
	return true;
}

bool fill_with_bytes(int fd, void *source)
{
	const struct file_bytes *bytes = source;

	return write_all(fd, bytes->data, bytes->size);
}

bool replace_file_as(const char *path, file_filler *fill, void *source, mode_t mode)
{
	AUTO_FREE char *draft = text_printf("%s" DRAFT_MARK "XXXXXX", path);
	AUTO_CLOSE int fd = mkostemp(draft, O_CLOEXEC);
	int saved_errno;

	if (fd < 0)
		return false;
	if (fill(fd, source) && !fchmod(fd, mode) && !rename(draft, path))
		return true;
	saved_errno = errno;
	unlink(draft);
	errno = saved_errno;
	return false;
}

bool replace_file_from(const char *path, file_filler *fill, void *source)
{
	mode_t mask = umask(0);

	umask(mask);
	return replace_file_as(path, fill, source, 0644 & ~mask);
}

bool replace_file(const char *path, const void *data, size_t size)
{
	return replace_file_from(path, fill_with_bytes, &(struct file_bytes){ data, size });
}

bool make_folders(const char *path)
{
	AUTO_FREE char *prefix = text_printf("%s/", path);

	for (char *slash = strchr(prefix + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		if (mkdir(prefix, 0700) && errno != EEXIST)
			return false;
		*slash = '/';
	}
	return true;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	remove(path);
	return 0;
}

void remove_tree(const char *path)
{
	nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

char **find_files(const char *folder, const char *pattern)
{
	static char *const none[] = { NULL };
	AUTO_FREE char *escaped = xmalloc(2 * strlen(folder) + strlen(pattern) + 2);
	char *next = escaped, **paths;
	glob_t found;

	for (; *folder; folder++) {
		if (strchr("*?[\\", *folder))
			*next++ = '\\';
		*next++ = *folder;
	}
	stpcpy(stpcpy(next, "/"), pattern);
	if (glob(escaped, 0, NULL, &found))
		return dupargv(none);
	paths = dupargv(found.gl_pathv);
	globfree(&found);
	return paths;
}

static bool is_program(const char *path)
{
	struct stat status;

	return !stat(path, &status) && S_ISREG(status.st_mode) && !access(path, X_OK);
}

char *find_program(const char *name)
{
	const char *search = getenv("PATH");
	AUTO_FREE char *folders = xstrdup(search ? search : _PATH_STDPATH);
	char *rest = folders;

	if (strchr(name, '/'))
		return is_program(name) ? xstrdup(name) : NULL;
	while (rest) {
		const char *folder = strsep(&rest, ":");
		char *path = text_printf("%s/%s", *folder ? folder : ".", name);

		if (is_program(path))
			return path;
		free(path);
	}
	return NULL;
}

bool has_program(const char *name)
{
	AUTO_FREE char *path = find_program(name);

	return path;
}
