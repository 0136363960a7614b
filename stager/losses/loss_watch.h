/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Tells of losses on stderr while a script runs, and gives their totals at its end. It does so even
 * under -w, since a loss makes the results wrong. It has a thread, because losses come most of all
 * when the main one is stuck on its output.
 */
#ifndef TAPLINE_STAGER_LOSSES_LOSS_WATCH_H
#define TAPLINE_STAGER_LOSSES_LOSS_WATCH_H

#include "common/threads.h"
#include "stager/losses/losses.h"

struct loss_watch {
	struct loss_tally *tally;
	bool is_live; /* the module can be asked; one of version 1 tells only at the end */
	const char *log_name; /* for syslog; NULL unless stderr may never be read */

	pthread_mutex_t mutex; /* protects the next two; never held while writing */
	int control; /* -1 unless it is watching */
	struct losses latest;

	pthread_t thread;
	sem_t stop;
	struct losses told;
	unsigned int notes_told;

	/* Where stderr is also the output, news waits for the end of a line. */
	bool shares_output;
	pthread_mutex_t output_mutex;
	char *_Atomic news;
};

void loss_watch_init(struct loss_watch *watch, unsigned int abi_version);
void loss_watch_deinit(struct loss_watch *watch);

/* Call this once the session has started, with its output going to @output. It reports failure. */
bool loss_watch_start(struct loss_watch *watch, int control, int output, const char *log_name);
/*
 * Call this before the control file is closed. @last is the last batch, or NULL. It may be called
 * again.
 */
void loss_watch_stop(struct loss_watch *watch, const struct tl_batch *last);

/* Returns the totals so far. Any thread may ask, at any time. */
struct losses loss_watch_totals(struct loss_watch *watch);
/* Call this after loss_watch_stop(). */
void loss_watch_report_totals(struct loss_watch *watch);

/*
 * Output is written between a hold and a release. The writer calls loss_watch_write_news() after a
 * whole line now and then.
 */
void loss_watch_hold_news(struct loss_watch *watch);
void loss_watch_release_news(struct loss_watch *watch);
void loss_watch_write_news(struct loss_watch *watch);

#endif
