/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Names for generated code, from the file /tmp/perf-PID.map that a JIT compiler can write. */
#ifndef TAPLINE_STAGER_REPORT_PERF_MAPS_H
#define TAPLINE_STAGER_REPORT_PERF_MAPS_H

#include "common/base.h"

struct perf_map;

/* A zeroed structure has no maps. */
struct perf_maps {
	struct perf_map *maps;
	size_t count;
};

/* A module of version 1 does not say who ran a process. */
#define UNKNOWN_USER (-1)

/*
 * Returns the name, which lasts until the next call, or NULL. @pids are from TL_PIDS(), and @user
 * ran that process.
 */
const char *perf_maps_name(struct perf_maps *maps, uint64_t pids, int64_t user, uint64_t address);
void perf_maps_deinit(struct perf_maps *maps);

#endif
