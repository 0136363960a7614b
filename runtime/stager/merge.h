/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Puts the records of all streams in order of time. */
#ifndef TAPLINE_RUNTIME_STAGER_MERGE_H
#define TAPLINE_RUNTIME_STAGER_MERGE_H

#include "common/base.h"
#include "runtime/abi.h"

struct merge_queue;

/* All zero is an empty merger. */
struct merger {
	struct merge_queue *queues; /* one for each stream */
	uint32_t *heap; /* the streams with a record that is due, earliest first */
	uint32_t stream_count, heap_count;
	uint64_t watermark;
	uint32_t last_stream; /* of the record that merger_next() gave */
};

void merger_deinit(struct merger *merger);

/* Copies the result of one read() from the control file. False if it is malformed. */
bool merger_add_batch(struct merger *merger, const struct tl_batch *batch, size_t size);

/* The next record that no later batch can precede, or NULL. Valid until another batch is added. */
const struct tl_record *merger_next(struct merger *merger);

#endif
