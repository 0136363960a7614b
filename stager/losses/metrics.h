/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Copies the totals of losses, and what prometheus probes give, to a file for node_exporter's
 * textfile collector.
 */
#ifndef TAPLINE_STAGER_LOSSES_METRICS_H
#define TAPLINE_STAGER_LOSSES_METRICS_H

#include <pthread.h>
#include <semaphore.h>

#include "common/run_options.h"
#include "stager/losses/loss_watch.h"

struct metrics {
	const struct run_options *options;
	struct loss_watch *losses;
	char *source; /* NULL unless the thread is running */
	pthread_t thread;
	sem_t stop;
	bool has_warned_of_size, is_failing;
};

/* Reports a file that cannot be written. Call it before the module is loaded. */
bool metrics_check(const struct run_options *options);

/* Call this once the probes are armed. It reports a script that has no prometheus probe. */
bool metrics_start(struct metrics *metrics, const struct run_options *options, const char *module,
		   struct loss_watch *losses);

/*
 * Call this once the probes are disarmed. It removes the file, or its figures would pass for
 * current ones for ever. It is safe on a structure of zeros.
 */
void metrics_stop(struct metrics *metrics);

#endif
