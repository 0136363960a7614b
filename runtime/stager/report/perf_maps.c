// SPDX-License-Identifier: GPL-2.0-or-later
/* See perf_maps.h. A line is "START SIZE NAME", in hexadecimal, and a later one overrides. */
#include "runtime/stager/report/perf_maps.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "common/file.h"

/* A JIT goes on writing, so a report that comes each second reads the file again. */
#define FRESH_SECONDS 0.5

struct generated_code {
	uint64_t start, size;
	const char *name;
};

struct perf_map {
	uint64_t pids;
	double used_at;
	char *text;
	struct generated_code *entries;
	size_t count;
};

/* Anyone can write in /tmp, and we are root. */
static char *read_plain_file(const char *path)
{
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
	AUTO_FREE char *opened = text_printf("/proc/self/fd/%d", fd);
	struct stat status;

	return !fstat(fd, &status) && S_ISREG(status.st_mode) ? read_file(opened, NULL) : NULL;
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
		if (code.size && *code.name)
			APPEND(map->entries, map->count, code);
	}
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

const char *perf_maps_name(struct perf_maps *maps, uint64_t pids, uint64_t address)
{
	struct perf_map *map = map_for(maps, pids);

	if (monotonic_seconds() - map->used_at >= FRESH_SECONDS)
		read_map(map);
	map->used_at = monotonic_seconds();
	for (size_t i = map->count; i-- > 0;) {
		if (address - map->entries[i].start < map->entries[i].size)
			return map->entries[i].name;
	}
	return NULL;
}

void perf_maps_deinit(struct perf_maps *maps)
{
	for (size_t i = 0; i < maps->count; i++) {
		free(maps->maps[i].text);
		free(maps->maps[i].entries);
	}
	free(maps->maps);
}
