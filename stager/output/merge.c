// SPDX-License-Identifier: GPL-2.0-or-later
/* Merges the streams with a heap, and holds back the records that are after the watermark. */
#include "stager/output/merge.h"

#define MOST_STREAMS (1U << 20)

/* Some whole records, and the piece that follows them in their stream, counted from 1. */
struct merge_piece {
	const char *start, *end;
	uint32_t next;
};

/* A queue has what is held of a stream, and then the stream's pieces of the batch. */
struct merge_queue {
	struct merge_piece first;
	uint32_t last; /* of its pieces, counted from 1; 0 if the batch has none */
	char *held;
	size_t capacity;
};

struct merge_head {
	uint64_t stamp; /* of the stream's first record */
	uint32_t stream;
};

void merger_deinit(struct merger *merger)
{
	for (uint32_t i = 0; i < merger->stream_count; i++)
		free(merger->queues[i].held);
	free(merger->queues);
	free(merger->heap);
	free(merger->pieces);
}

/* Whether the queue's first record is due. If so, *@stamp is its stamp. */
static bool has_due_record(const struct merger *merger, struct merge_queue *queue, uint64_t *stamp)
{
	if (queue->first.start == queue->first.end) {
		if (!queue->first.next)
			return false;
		queue->first = merger->pieces[queue->first.next - 1];
	}
	*stamp = ((const struct tl_record *)queue->first.start)->stamp;
	return *stamp <= merger->watermark;
}

/* Breaking ties by stream keeps the records of one handler together. */
static bool comes_first(struct merge_head a, struct merge_head b)
{
	return (a.stamp < b.stamp) | ((a.stamp == b.stamp) & (a.stream < b.stream));
}

static void sift_down(struct merger *merger, uint32_t at, struct merge_head head)
{
	struct merge_head *heap = merger->heap;
	uint32_t count = merger->heap_count;

	for (uint32_t child; (child = 2 * at + 1) < count; at = child) {
		if (child + 1 < count)
			child += comes_first(heap[child + 1], heap[child]);
		if (comes_first(head, heap[child]))
			break;
		heap[at] = heap[child];
	}
	heap[at] = head;
}

static void rebuild_heap(struct merger *merger)
{
	merger->heap_count = 0;
	for (struct merge_head head = { 0 }; head.stream < merger->stream_count; head.stream++) {
		if (has_due_record(merger, &merger->queues[head.stream], &head.stamp))
			merger->heap[merger->heap_count++] = head;
	}
	for (uint32_t at = merger->heap_count / 2; at-- > 0;)
		sift_down(merger, at, merger->heap[at]);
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

static void add_piece(struct merger *merger, struct merge_queue *queue, const char *records,
		      size_t size)
{
	if (merger->piece_count == merger->piece_capacity) {
		merger->piece_capacity = 2 * merger->piece_count + merger->stream_count;
		merger->pieces =
			xrealloc(merger->pieces, merger->piece_capacity * sizeof(*merger->pieces));
	}
	merger->pieces[merger->piece_count++] =
		(struct merge_piece){ .start = records, .end = records + size };
	(queue->last ? &merger->pieces[queue->last - 1] : &queue->first)->next =
		merger->piece_count;
	queue->last = merger->piece_count;
}

bool merger_add_batch(struct merger *merger, const struct tl_batch *batch, size_t size)
{
	size_t header_size = size < sizeof(*batch) ? 0 : tl_batch_header_size(batch);
	const char *next, *end = (const char *)batch + size;

	if (header_size < sizeof(*batch) || header_size > size || header_size % sizeof(u64) ||
	    batch->stream_count > MOST_STREAMS)
		return false;
	next = (const char *)batch + header_size;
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
		add_piece(merger, &merger->queues[chunk->stream], next, chunk->size);
		next += chunk->size;
	}
	merger->watermark = batch->watermark;
	rebuild_heap(merger);
	return next == end;
}

/* Moves all that is left of a stream to the start of its held memory. */
static void hold_rest(const struct merger *merger, struct merge_queue *queue)
{
	size_t size = 0;

	for (struct merge_piece piece = queue->first;; piece = merger->pieces[piece.next - 1]) {
		size_t length = (size_t)(piece.end - piece.start);

		/* The first piece may be in held, but then it fits. */
		if (size + length > queue->capacity) {
			queue->capacity = 2 * (size + length);
			queue->held = xrealloc(queue->held, queue->capacity);
		}
		if (length)
			memmove(queue->held + size, piece.start, length);
		size += length;
		if (!piece.next)
			break;
	}
	queue->first = (struct merge_piece){ .start = queue->held,
					     .end = size ? queue->held + size : queue->held };
	queue->last = 0;
}

static void release_batch(struct merger *merger)
{
	merger->is_holding = false;
	for (uint32_t i = 0; i < merger->stream_count; i++) {
		struct merge_queue *queue = &merger->queues[i];

		if (queue->last)
			hold_rest(merger, queue);
		merger->is_holding |= queue->first.start != queue->first.end;
	}
	merger->piece_count = 0;
}

const struct tl_record *merger_next(struct merger *merger)
{
	const struct tl_record *record;
	struct merge_queue *queue;
	struct merge_head head;

	if (!merger->heap_count) {
		release_batch(merger);
		return NULL;
	}
	head = merger->heap[0];
	merger->last_stream = head.stream;
	queue = &merger->queues[head.stream];
	record = (const struct tl_record *)queue->first.start;
	queue->first.start += record->size;
	if (!has_due_record(merger, queue, &head.stamp))
		head = merger->heap[--merger->heap_count];
	sift_down(merger, 0, head);
	return record;
}
