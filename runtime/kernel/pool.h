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

struct tl_pool_cache {
	char *next, *end;
	struct tl_free_list {
		struct tl_free_block *loaded;
		struct tl_free_block *spare; /* a full batch, or NULL */
		u32 count; /* in loaded */
		u32 batch_size;
	} lists[TL_SIZE_CLASSES];
};

/* Deinitialising is safe after a failed initialisation. */
int tl_pool_init(size_t largest_block);
void tl_pool_deinit(void);

/* The most that Tapline takes of the machine's memory for one purpose, unless told otherwise. */
size_t tl_memory_share(void);

/* Returns uninitialised memory, or NULL. */
void *tl_pool_allocate(struct tl_context *c, size_t size);
void tl_pool_free(struct tl_context *c, void *block, size_t size);

/*
 * After a failed allocation: an error if memory is used up, a counted loss if the worker is late.
 */
void tl_pool_fail(struct tl_context *c);

#endif
