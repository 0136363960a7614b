// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads perf maps. A line is "START SIZE NAME", in hexadecimal, and a later one overrides. */
#include "stager/report/perf_maps.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "common/file.h"
#include "common/mappings.h"
#include "runtime/shared/search.h"
#include "stager/sandbox/rights.h"

/* A JIT goes on writing, so a report that comes each second reads the file again. */
#define FRESH_SECONDS 0.5
#define LARGEST_MAP_BYTES (1 << 30)

struct generated_code {
	uint64_t start, size;
	const char *name; /* further on in the text for a later line */
};

struct perf_map {
	uint64_t pids;
	int64_t user;
	double read_at;
	struct stat status; /* of the file, when it was read */
	bool has_warned;
	uint64_t largest; /* of the entries' sizes */
	char *text;
	struct generated_code *entries; /* by start */
	size_t count;
};

/* A link in a container leads to another place in that container. */
static int open_map(const char *root, uint32_t pid)
{
	AUTO_FREE char *name = text_printf("perf-%u.map", pid);
	AUTO_FREE char *inside = resolve_in_root(root, "/tmp");
	AUTO_FREE char *path = text_printf("%s/%s", inside ? inside : "/tmp", name);
	AUTO_CLOSE int folder = open(root, O_PATH | O_CLOEXEC);

	return open_plain_file(ROOT_RIGHTS, folder, path, RESOLVE_IN_ROOT | RESOLVE_NO_SYMLINKS);
}

static int64_t user_of(const struct perf_map *map)
{
	AUTO_FREE char *path = text_printf("/proc/%u", (uint32_t)(map->pids >> 32));
	struct stat status;

	return map->user == UNKNOWN_USER && !stat(path, &status) ? status.st_uid : map->user;
}

/* Anyone can make a file in /tmp, or a second name there for a file of root's. */
static bool is_genuine(struct perf_map *map, const struct stat *status)
{
	uint32_t pid = (uint32_t)(map->pids >> 32);
	int64_t user = user_of(map);
	bool is_foreign = status->st_nlink > 1 ||
			  (status->st_uid && user != UNKNOWN_USER && status->st_uid != user);

	if (map->has_warned)
		return !is_foreign;
	map->has_warned = true;
	if (is_foreign) {
		report_warning("the perf map of process %u is not its own, so its generated code "
			       "has no names",
			       pid);
		report_hint("the file must belong to root or to the process's user, and have no "
			    "other name");
	} else if (status->st_uid && user == UNKNOWN_USER) {
		report_warning("the perf map of process %u is user %u's, who may not have run it",
			       pid, status->st_uid);
		report_hint("compile the script again: this module does not say who did");
	} else if (status->st_size > LARGEST_MAP_BYTES) {
		report_warning("the perf map of process %u is over 1 GB, and is read no further",
			       pid);
		report_hint("have the program list less, as node does with "
			    "--perf-basic-prof-only-functions");
	} else {
		map->has_warned = false;
	}
	return !is_foreign;
}

/* Returns NULL if there is nothing new. A container's map is inside it, under its pid there. */
static char *read_if_changed(struct perf_map *map)
{
	uint32_t global = (uint32_t)(map->pids >> 32), own = (uint32_t)map->pids;
	AUTO_FREE char *root = text_printf("/proc/%d/root", live_thread_of((pid_t)global));
	AUTO_CLOSE int fd = open_map(root, own);
	struct stat status;

	if (fd < 0)
		fd = open_map("/", global);
	if (fstat(fd, &status) || !is_genuine(map, &status) ||
	    (status.st_ino == map->status.st_ino && status.st_size == map->status.st_size &&
	     !memcmp(&status.st_mtim, &map->status.st_mtim, sizeof(status.st_mtim))))
		return NULL;
	map->status = status;
	return read_start(fd, (size_t)MIN(status.st_size, LARGEST_MAP_BYTES));
}

static int compare_starts(const void *left, const void *right)
{
	const struct generated_code *a = left, *b = right;

	return COMPARE(a->start, b->start);
}

static void read_map(struct perf_map *map)
{
	char *text = read_if_changed(map);

	if (!text)
		return;
	free(map->text);
	map->text = text;
	map->count = 0;
	while (text) {
		char *line = strsep(&text, "\r\n");
		struct generated_code code = { .start = strtoull(line, &line, 16) };

		code.size = strtoull(line, &line, 16);
		code.name = line + strspn(line, " \t");
		if (!code.size || !*code.name)
			continue;
		APPEND(map->entries, map->count, code);
		map->largest = MAX(map->largest, code.size);
	}
	if (map->count)
		qsort(map->entries, map->count, sizeof(*map->entries), compare_starts);
}

static struct perf_map *map_for(struct perf_maps *maps, uint64_t pids, int64_t user)
{
	for (size_t i = 0; i < maps->count; i++) {
		if (maps->maps[i].pids == pids && maps->maps[i].user == user)
			return &maps->maps[i];
	}
	APPEND(maps->maps, maps->count,
	       ((struct perf_map){ .pids = pids, .user = user, .read_at = -FRESH_SECONDS }));
	return &maps->maps[maps->count - 1];
}

const char *perf_maps_name(struct perf_maps *maps, uint64_t pids, int64_t user, uint64_t address)
{
	struct perf_map *map = map_for(maps, pids, user);
	const char *latest = NULL;

	if (monotonic_seconds() - map->read_at >= FRESH_SECONDS) {
		read_map(map);
		map->read_at = monotonic_seconds();
	}
	for (size_t i = TL_UPPER_BOUND(map->entries, map->count, start, address);
	     i-- > 0 && address - map->entries[i].start < map->largest;) {
		const struct generated_code *code = &map->entries[i];

		if (address - code->start < code->size && (!latest || code->name > latest))
			latest = code->name;
	}
	return latest;
}

void perf_maps_deinit(struct perf_maps *maps)
{
	for (size_t i = 0; i < maps->count; i++) {
		free(maps->maps[i].text);
		free(maps->maps[i].entries);
	}
	free(maps->maps);
}
