// SPDX-License-Identifier: GPL-2.0-or-later
/* See perf_maps.h. A line is "START SIZE NAME", in hexadecimal, and a later one overrides. */
#include "runtime/stager/report/perf_maps.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "common/file.h"

/* A JIT goes on writing, so a report that comes each second reads the file again. */
#define FRESH_SECONDS 0.5
#define LARGEST_MAP_BYTES (1 << 30)

struct generated_code {
	uint64_t start, size;
	const char *name; /* further on in the text for a later line */
};

struct perf_map {
	uint64_t pids;
	double read_at;
	uint64_t largest; /* of the entries' sizes */
	char *text;
	struct generated_code *entries; /* by start */
	size_t count;
};

/* Anyone can write in /tmp, and we are root. */
static char *read_plain_file(const char *path)
{
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
	AUTO_FREE char *opened = text_printf("/proc/self/fd/%d", fd);
	struct stat status;

	if (fstat(fd, &status) || !S_ISREG(status.st_mode) || status.st_size > LARGEST_MAP_BYTES)
		return NULL;
	return read_file(opened, NULL);
}

static int compare_starts(const void *left, const void *right)
{
	const struct generated_code *a = left, *b = right;

	return COMPARE(a->start, b->start);
}

/* A container's is inside it, under the pid that it has there. */
static void read_map(struct perf_map *map)
{
	uint32_t global = (uint32_t)(map->pids >> 32), own = (uint32_t)map->pids;
	AUTO_FREE char *inside = text_printf("/proc/%u/root/tmp/perf-%u.map", global, own);
	AUTO_FREE char *here = text_printf("/tmp/perf-%u.map", global);
	char *text = read_plain_file(inside);

	if (!text && !(text = read_plain_file(here)))
		return;
	free(map->text);
	map->text = text;
	map->count = 0;
	while (text) {
		char *line = strsep(&text, "\r\n");
		struct generated_code code = { strtoull(line, &line, 16) };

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

static struct perf_map *map_for(struct perf_maps *maps, uint64_t pids)
{
	for (size_t i = 0; i < maps->count; i++) {
		if (maps->maps[i].pids == pids)
			return &maps->maps[i];
	}
	APPEND(maps->maps, maps->count, ((struct perf_map){ pids, -FRESH_SECONDS }));
	return &maps->maps[maps->count - 1];
}

static size_t entries_up_to(const struct perf_map *map, uint64_t address)
{
	size_t low = 0, high = map->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (map->entries[middle].start <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

const char *perf_maps_name(struct perf_maps *maps, uint64_t pids, uint64_t address)
{
	struct perf_map *map = map_for(maps, pids);
	const char *latest = NULL;

	if (monotonic_seconds() - map->read_at >= FRESH_SECONDS) {
		read_map(map);
		map->read_at = monotonic_seconds();
	}
	for (size_t i = entries_up_to(map, address);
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
