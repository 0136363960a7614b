/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Memory for arrays, usable from any handler. Each context carves blocks from a chunk of its own
 * and keeps those it frees, by size class. Surplus blocks go in batches to a shared depot, where
 * a supplier also keeps a reserve of chunks. A freed block serves only its own class, so a shard,
 * whose rows go all at once, has an arena instead, and gives back whole chunks.
 */
#ifndef TAPLINE_KERNEL_MAPS_POOL_H
#define TAPLINE_KERNEL_MAPS_POOL_H

#include "runtime/kernel/core/context.h"

#define TL_SIZE_CLASSES 42
#define TL_FINE_CLASSES 16 /* the first are multiples of TL_FINE_STEP */
#define TL_FINE_STEP 16

struct tl_free_block {
	struct tl_free_block *next;
	struct tl_free_block *next_batch; /* in the first block of a batch in the depot */
};

struct tl_free_list {
	struct tl_free_block *loaded;
	struct tl_free_block *spare; /* a full batch, or NULL */
	u32 room; /* for more blocks in loaded; never 0 */
	u32 batch_size;
};

/* A span is the part of a chunk that has not been used yet. */
struct tl_span {
	char *next, *end;
};

struct tl_pool_chunk {
	struct tl_pool_chunk *next;
	char *rows_end; /* in an arena, unless this is its last chunk */
	char bytes[] __attribute__((__aligned__(TL_FINE_STEP)));
};

/*
 * The memory of one shard. Rows lie end to end from the start of each chunk, and buckets are carved
 * from its end. The newest rows may yet be spilled, and their place used again. The others are
 * settled, and stay until a merge.
 *
 *   last -> | settled rows | newest rows |  span  | buckets |
 *                          ^ newest
 */
struct tl_arena {
	struct tl_pool_chunk *first, *last;
	struct tl_span span;
	char *newest;
};

struct tl_pool_cache {
	struct tl_span span;
	struct tl_span remnant; /* was too short for one block, and will do for smaller ones */
	struct tl_free_list lists[TL_SIZE_CLASSES];
	struct tl_arena arenas[2]; /* a CPU's, by generation */
};

tl_inline size_t tl_span_size(const struct tl_span *span)
{
	return (size_t)(span->end - span->next);
}

tl_inline bool tl_is_fine_size(size_t size)
{
	return size <= (size_t)TL_FINE_CLASSES * TL_FINE_STEP;
}

tl_inline unsigned int tl_fine_class(size_t size)
{
	return (unsigned int)(size - 1) / TL_FINE_STEP;
}

/* The caller has checked that the list has a loaded block. */
tl_inline void *tl_free_list_take(struct tl_free_list *list)
{
	struct tl_free_block *block = list->loaded;

	list->loaded = block->next;
	list->room++;
	return block;
}

__attribute__((__cold__)) void tl_free_list_set_aside(struct tl_context *c,
						      struct tl_free_list *list);

tl_inline void tl_free_list_give(struct tl_context *c, struct tl_free_list *list, void *memory)
{
	struct tl_free_block *block = memory;

	block->next = list->loaded;
	list->loaded = block;
	if (tl_unlikely(!--list->room))
		tl_free_list_set_aside(c, list);
}

/* These are the sizes of rows in bytes, each the greatest of any array. Neither is 0. */
struct tl_pool_demand {
	size_t largest_row;
	size_t usual_row;
};

/* Deinitialising is safe after a failed initialisation. */
int tl_pool_init(struct tl_pool_demand demand);
void tl_pool_deinit(void);

/* Lets the end handlers have a quarter more, so that they can report on arrays that are full. */
void tl_pool_extend_for_report(void);

/* Returns the most bytes that can be allocated at once. */
size_t tl_pool_largest_block(void);

/* Returns uninitialised memory, or NULL. */
void *tl_pool_allocate(struct tl_context *c, size_t size);
void tl_pool_free(struct tl_context *c, void *block, size_t size);

/* Reports a failed allocation: as an error if memory is used up, or as a loss if more will come. */
void tl_pool_fail(struct tl_context *c);

/*
 * Between these, @c uses a cache that belongs to no context, and never sleeps. So what is left in
 * it is not stranded on one CPU. The caller keeps other borrowers out.
 */
void tl_pool_borrow_cache(struct tl_context *c);
void tl_pool_return_cache(struct tl_context *c);

/* Adds a chunk even beyond the limit, for a merge, which frees as many. It may sleep. */
bool tl_pool_overdraw(void);

/* Whether the arenas have so much of what memory is left that they should stop growing. */
bool tl_pool_is_under_pressure(void);

/*
 * Adds a chunk if there is one, which settles all the rows. Call it in a probe on the arena's CPU.
 */
bool tl_arena_extend(struct tl_arena *arena);

/* Frees the first chunk, which no one may be using. It may sleep. */
void tl_arena_shorten(struct tl_arena *arena);

#endif
