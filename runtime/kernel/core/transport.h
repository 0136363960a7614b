/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Carries records from handlers to the stager.
 *
 * A stream is a relay buffer with a single writer. There is one for each CPU, and one for the
 * session thread. Relay's own read() races with writers, so a writer publishes a cursor after each
 * record, and the control file's read() copies up to it. Records never straddle sub-buffers.
 *
 * A probe never waits. If its stream is full, its output is dropped and counted. The session thread
 * waits for the reader instead, so a report is never cut.
 *
 * Each read() also gives a watermark, which is a time before which no more records can appear. The
 * stager merges the streams by their stamps up to that time.
 *
 * A hit does not normally wake the reader, which comes at intervals. The exceptions are when an
 * eighth of a buffer has filled, and the first record after the reader has gone idle.
 */
#ifndef TAPLINE_KERNEL_CORE_TRANSPORT_H
#define TAPLINE_KERNEL_CORE_TRANSPORT_H

#include <linux/poll.h>
#include <linux/relay.h>

#include "runtime/abi/abi.h"

struct tl_stream {
	char *cursor; /* all before it is committed */
	char *limit; /* the end of the cursor's sub-buffer */
	bool has_headroom; /* the next sub-buffer is known to be free, and the reader awake */
	struct rchan_buf *buffer; /* NULL until the first write */
	size_t read_offset; /* where the reader goes on */
};

/* @control stays open until the transport is closed. Closing is safe after a failed opening. */
int tl_transport_open(struct file *control, u32 buffer_mb);
void tl_transport_close(void);

/* These two are for probe context, on the stream's own CPU. */
bool tl_stream_check_headroom(struct tl_stream *stream);
void *tl_stream_switch(struct tl_stream *stream);

/* A record never fills its sub-buffer, so that the cursor always shows which one it is in. */
static __always_inline void *tl_stream_reserve(struct tl_stream *stream, size_t size)
{
	return likely(stream->cursor + size < stream->limit) ? stream->cursor :
							       tl_stream_switch(stream);
}

static __always_inline void tl_stream_commit(struct tl_stream *stream, char *end)
{
	/* Pairs with read_stream(). */
	smp_store_release(&stream->cursor, end);
}

/* Session thread: sends whole records, and waits for room unless the session is abandoned. */
void tl_transport_send(struct tl_stream *stream, const char *records, size_t size);

/* These need process context. */
void tl_transport_wake_reader(void);
void tl_transport_wake_writer(void);

size_t tl_transport_read_size(void);
ssize_t tl_transport_read(char __user *to, size_t size);
/* Serves TL_IOCTL_IDLE. The caller keeps it from overlapping with a read. */
void tl_transport_idle(void);
__poll_t tl_transport_poll(struct file *file, poll_table *wait);

#endif
