// SPDX-License-Identifier: GPL-2.0-or-later
/* See merge.h. */
#include "runtime/stager/merge.h"

#define MOST_STREAMS (1U << 20)

struct merge_queue {
	char *records;
	size_t start, end, capacity;
};

void merger_deinit(struct merger *merger)
{
	for (uint32_t i = 0; i < merger->stream_count; i++)
		free(merger->queues[i].records);
	free(merger->queues);
	free(merger->heap);
}

static const struct tl_record *first_record(const struct merger *merger, uint32_t stream)
{
	const struct merge_queue *queue = &merger->queues[stream];

	return (const struct tl_record *)(queue->records + queue->start);
}

static bool has_due_record(const struct merger *merger, uint32_t stream)
{
	const struct merge_queue *queue = &merger->queues[stream];

	return queue->start < queue->end &&
	       first_record(merger, stream)->stamp <= merger->watermark;
}

/* Breaking ties by stream keeps the records of one handler together. */
static bool comes_first(const struct merger *merger, uint32_t a, uint32_t b)
{
	uint64_t left = first_record(merger, a)->stamp, right = first_record(merger, b)->stamp;

	return left != right ? left < right : a < b;
}

static void sift_down(struct merger *merger, uint32_t at)
{
	uint32_t *heap = merger->heap;

	for (uint32_t child; (child = 2 * at + 1) < merger->heap_count; at = child) {
		uint32_t stream = heap[at];

		if (child + 1 < merger->heap_count &&
		    comes_first(merger, heap[child + 1], heap[child]))
			child++;
		if (comes_first(merger, stream, heap[child]))
			break;
		heap[at] = heap[child];
		heap[child] = stream;
	}
}

static void rebuild_heap(struct merger *merger)
{
	merger->heap_count = 0;
	for (uint32_t stream = 0; stream < merger->stream_count; stream++) {
		if (has_due_record(merger, stream))
			merger->heap[merger->heap_count++] = stream;
	}
	for (uint32_t at = merger->heap_count / 2; at-- > 0;)
		sift_down(merger, at);
}

static bool holds_whole_records(const char *records, size_t size)
{
	while (size >= sizeof(struct tl_record)) {
		uint32_t length = ((const struct tl_record *)records)->size;

		if (length < sizeof(struct tl_record) || length > size || length % sizeof(u64))
			return false;
		records += length;
		size -= length;
	}
	return !size;
}

static void append(struct merge_queue *queue, const char *records, size_t size)
{
	if (queue->start) {
		memmove(queue->records, queue->records + queue->start, queue->end - queue->start);
		queue->end -= queue->start;
		queue->start = 0;
	}
	if (queue->end + size > queue->capacity) {
		queue->capacity = 2 * (queue->end + size);
		queue->records = xrealloc(queue->records, queue->capacity);
	}
	memcpy(queue->records + queue->end, records, size);
	queue->end += size;
}

bool merger_add_batch(struct merger *merger, const struct tl_batch *batch, size_t size)
{
	const char *next = (const char *)(batch + 1), *end = (const char *)batch + size;

	if (size < sizeof(*batch) || batch->stream_count > MOST_STREAMS)
		return false;
	if (!merger->queues) {
		merger->stream_count = batch->stream_count;
		merger->queues = xcalloc(merger->stream_count, sizeof(*merger->queues));
		merger->heap = xcalloc(merger->stream_count, sizeof(*merger->heap));
	}
	while ((size_t)(end - next) >= sizeof(struct tl_chunk)) {
		const struct tl_chunk *chunk = (const struct tl_chunk *)next;

		next += sizeof(*chunk);
		if (chunk->stream >= merger->stream_count || !chunk->size ||
		    chunk->size > (size_t)(end - next) || !holds_whole_records(next, chunk->size))
			return false;
		append(&merger->queues[chunk->stream], next, chunk->size);
		next += chunk->size;
	}
	merger->watermark = batch->watermark;
	rebuild_heap(merger);
	return next == end;
}

const struct tl_record *merger_next(struct merger *merger)
{
	const struct tl_record *record;
	uint32_t stream;

	if (!merger->heap_count)
		return NULL;
	merger->last_stream = stream = merger->heap[0];
	record = first_record(merger, stream);
	merger->queues[stream].start += record->size;
	if (!has_due_record(merger, stream))
		merger->heap[0] = merger->heap[--merger->heap_count];
	sift_down(merger, 0);
	return record;
}
