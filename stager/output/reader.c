// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * While probes print, the reader comes at intervals, so that no hit pays for waking it. After an
 * interval with no output it goes idle, and the first probe to print wakes it.
 */
#include "stager/output/reader.h"

#include <sys/ioctl.h>
#include <time.h>

/* The longest that a probe's output waits in a buffer that is not filling up. */
static const struct timespec read_interval = { .tv_nsec = 50000000 };

/* By then the watermark has passed the record that woke us. */
static const struct timespec waking_delay = { .tv_nsec = 2L * TL_WATERMARK_MARGIN_NS };

void reader_deinit(struct reader *reader)
{
	merger_deinit(&reader->merger);
}

bool reader_print(struct reader *reader, struct printer *printer, const struct tl_batch *batch,
		  size_t size)
{
	bool is_intact;
	const struct tl_record *record;

	reader->is_quiet = size >= sizeof(*batch) && size == tl_batch_header_size(batch) &&
			   !reader->merger.is_holding;
	if (!reader->is_quiet)
		reader->active_at = monotonic_seconds();
	is_intact = merger_add_batch(&reader->merger, batch, size);
	while (is_intact && (record = merger_next(&reader->merger)))
		is_intact = printer_print(printer, record, reader->merger.last_stream);
	printer_flush(printer,
		      !is_intact || batch->state == TL_FINISHED ? UINT64_MAX : batch->watermark);
	if (!is_intact) {
		report_error("the module sent a malformed record");
		report_hint("compile the script again; if this recurs, it is a bug in Tapline");
	}
	return is_intact;
}

const struct timespec *reader_prepare_wait(struct reader *reader, int control)
{
	bool was_idle = reader->is_idle, is_holding = reader->merger.is_holding;
	double quiet_ns = 1e9 * (monotonic_seconds() - reader->active_at);

	reader->is_idle = reader->is_quiet && quiet_ns >= (double)read_interval.tv_nsec;
	if (reader->is_idle) {
		ioctl(control, TL_IOCTL_IDLE);
		return NULL;
	}
	return was_idle && is_holding ? &waking_delay : &read_interval;
}
