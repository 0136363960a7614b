/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Memory for arrays, usable from any handler. Each context carves blocks from a chunk of its own
 * and keeps those it frees, by size class. Surplus blocks go in batches to a shared depot, where
 * a worker also keeps a reserve of chunks. Nothing returns to the kernel until the session ends.
 */
#ifndef TAPLINE_POOL_H
#define TAPLINE_POOL_H

#include "context.h"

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

struct tl_pool_cache {
	char *next, *end;
	struct tl_free_list lists[TL_SIZE_CLASSES];
};

tl_inline bool tl_is_fine_size(size_t size)
{
	return size <= (size_t)TL_FINE_CLASSES * TL_FINE_STEP;
}

tl_inline unsigned int tl_fine_class(size_t size)
{
	return (unsigned int)(size - 1) / TL_FINE_STEP;
}

/* The list has a loaded block. */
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

/* In bytes, the most of any array. Neither is 0. */
struct tl_pool_demand {
	size_t largest_block;
	size_t usual_row;
};

/* Deinitialising is safe after a failed initialisation. */
int tl_pool_init(struct tl_pool_demand demand);
void tl_pool_deinit(void);

/* Lets the end handlers have a quarter more, so that they can report on arrays that are full. */
void tl_pool_extend_for_report(void);

/* Returns uninitialised memory, or NULL. */
void *tl_pool_allocate(struct tl_context *c, size_t size);
void tl_pool_free(struct tl_context *c, void *block, size_t size);

/*
 * After a failed allocation: an error if memory is used up, a counted loss if the worker is late.
 */
void tl_pool_fail(struct tl_context *c);

#endif
