// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads a process's mappings from /proc, and opens their files. */
#include "common/mappings.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "common/file.h"

#define DELETION_MARK " (deleted)"

/* Links in /proc give a name exactly, where its lists would escape some bytes. */
static char *name_in_link(const char *link)
{
	char name[PATH_MAX + 1] = "";

	if (readlink(link, name, PATH_MAX) < 0)
		return NULL;
	if (ends_with(name, DELETION_MARK) && !file_exists(name))
		name[strlen(name) - strlen(DELETION_MARK)] = '\0';
	return xstrdup(name);
}

static bool has_ended(pid_t thread)
{
	AUTO_FREE char *link = text_printf("/proc/%d/exe", thread);

	return readlink(link, &(char){ 0 }, 1) < 0 && errno == ENOENT;
}

/* /proc lists no folder for any other thread, but has one, and only that one has map_files. */
pid_t live_thread_of(pid_t pid)
{
	AUTO_FREE char *folder = NULL;
	pid_t found = pid;
	DIR *threads;

	if (!pid || !has_ended(pid))
		return pid;
	folder = text_printf("/proc/%d/task", pid);
	threads = opendir(folder);
	if (!threads)
		return pid;
	for (const struct dirent *entry; found == pid && (entry = readdir(threads));) {
		pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);

		if (thread && !has_ended(thread))
			found = thread;
	}
	closedir(threads);
	return found;
}

char *program_of_process(pid_t pid)
{
	AUTO_FREE char *link = text_printf("/proc/%d/exe", live_thread_of(pid));

	return name_in_link(link);
}

static char *link_of_mapping(pid_t pid, const struct mapping *mapping)
{
	return text_printf("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, pid, mapping->start,
			   mapping->end);
}

/* A line is "START-END PERMISSIONS OFFSET DEVICE INODE NAME". */
static void add_mapping(struct mappings *mappings, pid_t pid, char *line)
{
	struct mapping mapping = { .start = strtoull(line, &line, 16) };
	AUTO_FREE char *link = NULL;

	if (!strchr(line, '/'))
		return;
	mapping.end = strtoull(line + 1, &line, 16);
	mapping.offset = strtoull(line + strlen(" r-xp"), NULL, 16);
	link = link_of_mapping(pid, &mapping);
	if (line[strlen(" r-")] == 'x' && (mapping.name = name_in_link(link)))
		APPEND(mappings->items, mappings->count, mapping);
}

void mappings_init(struct mappings *mappings, pid_t pid)
{
	pid_t thread = live_thread_of(pid);
	AUTO_FREE char *path = text_printf("/proc/%d/maps", thread);
	AUTO_FREE char *text = read_file(path, NULL);

	*mappings = (struct mappings){ 0 };
	for (char *rest = text; rest && *rest;)
		add_mapping(mappings, thread, strsep(&rest, "\n"));
}

void mappings_deinit(struct mappings *mappings)
{
	for (size_t i = 0; i < mappings->count; i++)
		free(mappings->items[i].name);
	free(mappings->items);
}

static int open_in_root(int root, const char *path)
{
	struct open_how how = { .flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_IN_ROOT };

	return (int)syscall(SYS_openat2, root, path, &how, sizeof(how));
}

char *resolve_in_root(const char *root, const char *path)
{
	AUTO_CLOSE int folder = open(root, O_PATH | O_CLOEXEC);
	AUTO_CLOSE int file = open_in_root(folder, path);
	AUTO_FREE char *prefix = name_of_descriptor(folder);
	AUTO_FREE char *name = file < 0 ? NULL : name_of_descriptor(file);

	if (!prefix || !name || !starts_with(name, prefix))
		return NULL;
	return xstrdup(name + (streq(prefix, "/") ? 0 : strlen(prefix)));
}

static char *link_to_mapped_file(pid_t pid, const char *name)
{
	AUTO_FREE char *program = program_of_process(pid);
	struct mappings mappings;
	char *link = NULL;

	if (program && streq(program, name))
		return text_printf("/proc/%d/exe", pid);
	mappings_init(&mappings, pid);
	for (size_t i = 0; !link && i < mappings.count; i++) {
		if (streq(mappings.items[i].name, name))
			link = link_of_mapping(pid, &mappings.items[i]);
	}
	mappings_deinit(&mappings);
	return link;
}

char *path_for_process(pid_t pid, const char *name)
{
	pid_t thread = live_thread_of(pid);
	char *path = link_to_mapped_file(thread, name);
	struct stat theirs, ours;

	if (!path)
		path = text_printf("/proc/%d/root%s", thread, name);
	/* Only root may follow a link in map_files. */
	if (!stat(path, &theirs) &&
	    (stat(name, &ours) || ours.st_dev != theirs.st_dev || ours.st_ino != theirs.st_ino))
		return path;
	free(path);
	return file_exists(name) ? xstrdup(name) : NULL;
}

char *name_of_descriptor(int fd)
{
	AUTO_FREE char *link = text_printf("/proc/self/fd/%d", fd);

	return name_in_link(link);
}
