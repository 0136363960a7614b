/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Passes the module's batches to the printer, and knows when the next is worth reading. */
#ifndef TAPLINE_STAGER_OUTPUT_READER_H
#define TAPLINE_STAGER_OUTPUT_READER_H

#include "stager/output/merge.h"
#include "stager/output/printer.h"

/* A zeroed reader has read nothing. */
struct reader {
	struct merger merger;
	double active_at; /* when it last had a record, in monotonic_seconds() */
	bool is_quiet; /* the last batch had no record, and none was held */
	bool is_idle;
};

void reader_deinit(struct reader *reader);

/* Prints what is due, given the result of one read(). Reports a malformed one. */
bool reader_print(struct reader *reader, struct printer *printer, const struct tl_batch *batch,
		  size_t size);

/* Returns the timeout for the next poll() of @control, or NULL if the module will wake us. */
const struct timespec *reader_prepare_wait(struct reader *reader, int control);

#endif
