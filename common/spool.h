/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * For a process that relays a script's output and its messages from one connection. A reader that
 * is stuck must not hold up the messages, which tell what it is costing. So a thread writes the
 * output, and the source is asked to hold back when too much has gathered.
 */
#ifndef TAPLINE_COMMON_SPOOL_H
#define TAPLINE_COMMON_SPOOL_H

#include "common/output.h"
#include "common/threads.h"

enum spool_state {
	SPOOL_FLOWING,
	SPOOL_HELD,
	SPOOL_FAILED, /* for good; all output is then discarded */
};

/* Called from either thread, for one change at a time. */
typedef void spool_listener(void *source, enum spool_state state);

struct spool {
	struct output *output; /* only the spool may touch it, until the finish */
	spool_listener *listener;
	void *source;
	bool has_thread;
	pthread_t thread;

	pthread_mutex_t mutex; /* over the rest */
	pthread_cond_t changed;
	enum spool_state state;
	char *text;
	size_t size;
	bool is_finishing;
};

void spool_start(struct spool *spool, struct output *output, spool_listener *listener,
		 void *source);
/* It waits only for a source that does not hold back. */
void spool_write(struct spool *spool, const char *text, size_t size);
/* Waits until all is written. */
void spool_finish(struct spool *spool);

#endif
