/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Puts the records of all streams in order of time. It copies only those that are not yet due. */
#ifndef TAPLINE_STAGER_OUTPUT_MERGE_H
#define TAPLINE_STAGER_OUTPUT_MERGE_H

#include "common/base.h"
#include "runtime/abi/abi.h"

struct merge_queue;
struct merge_piece;
struct merge_head;

/* A zeroed merger is empty. */
struct merger {
	struct merge_queue *queues; /* one for each stream */
	struct merge_head *heap; /* the streams with a record that is due, earliest first */
	struct merge_piece *pieces; /* the chunks of the batch */
	uint32_t stream_count, heap_count, piece_count, piece_capacity;
	uint64_t watermark;
	uint32_t last_stream; /* of the record that merger_next() gave */
	bool is_holding; /* records of earlier batches are waiting for the watermark */
};

void merger_deinit(struct merger *merger);

/*
 * Takes the result of one read() from the control file, which must stay as it is until
 * merger_next() has given NULL. Returns false if the batch is malformed.
 */
bool merger_add_batch(struct merger *merger, const struct tl_batch *batch, size_t size);

/*
 * Returns the next record that no later batch can precede, or NULL. It lasts until the next call.
 */
const struct tl_record *merger_next(struct merger *merger);

#endif
