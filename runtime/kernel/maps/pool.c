// SPDX-License-Identifier: GPL-2.0-or-later
/* The depot of chunks and free blocks, its supplier, and the caches and arenas that draw on it. */
#include <linux/mm.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "runtime/kernel/base/irq_work.h"
#include "runtime/kernel/base/memory_limit.h"
#include "runtime/kernel/base/supplier.h"
#include "runtime/kernel/core/cpu_state.h"
#include "runtime/kernel/core/thread.h"
#include "runtime/kernel/maps/globals.h"
#include "runtime/kernel/maps/pool.h"
#include "runtime/kernel/maps/shards.h"

/* Each CPU holds chunks that it has not filled, so they are smaller when the budget is. */
#define SMALLEST_CHUNK SZ_16K /* half of a smaller one could go unused beside a segment */
#define USUAL_CHUNK SZ_128K
#define CHUNKS_PER_CPU 64
#define MOST_SMALL_CHUNKS 1024 /* so that one can hold the directory of any table */
#define BLOCKS_PER_CHUNK 16 /* rows of the usual size, or batches of free blocks */

#define PARTS_PER_REPORT 4

/*
 * The reserve is for a burst of rows that comes before the supplier can run. The most is enough for
 * a statistic and a key or two in each. A small machine starts with less, until the arrays grow.
 */
#define BURST_ROWS 100000
#define LARGEST_RESERVE (12 * SZ_1M)
#define FIRST_RESERVE_PER_CPU (5 * SZ_512K)
#define FIRST_RESERVE_PER_PRINTING_CPU (3 * SZ_256K)

#define CHUNKS_PER_RESCUE 2

static struct {
	struct tl_lock lock; /* protects the lists and fresh_count */
	struct tl_pool_chunk *fresh, *carved;
	struct tl_free_block *batches[TL_SIZE_CLASSES];
	unsigned int fresh_count;

	unsigned int reserve; /* chunks that the supplier keeps fresh */
	unsigned int full_reserve; /* the reserve once the arrays have used some */
	unsigned int rescue_mark; /* so few that the supplier is plainly late */
	size_t chunk_size;
	size_t budget;
	atomic_long_t allocated;
	atomic_long_t in_arenas; /* bytes of the allocated that arenas hold */
	atomic_long_t settled; /* bytes in arenas, less the last chunk of each */
	size_t report_limit; /* 0 until the end handlers run */
	bool is_refused; /* the machine refused the last request for a chunk */
	struct tl_supplier supplier;
	struct tl_pool_cache lent_cache;
} depot;

/* After the fine classes come two for each power of two. */
static __always_inline unsigned int size_class(size_t size)
{
	unsigned int order;

	if (likely(tl_is_fine_size(size)))
		return tl_fine_class(size);
	order = __fls(size - 1);
	return TL_FINE_CLASSES + 2 * (order - 8) + (((size - 1) >> (order - 1)) & 1);
}

static size_t class_size(unsigned int class)
{
	if (class < TL_FINE_CLASSES)
		return (class + 1) * TL_FINE_STEP;
	class -= TL_FINE_CLASSES;
	return (size_t)(3 + class % 2) << (7 + class / 2);
}

static void depot_lock(struct tl_inhibition *inhibition)
{
	tl_inhibit_probes(inhibition);
	tl_spin_lock(&depot.lock);
}

static void depot_unlock(const struct tl_inhibition *inhibition)
{
	tl_unlock(&depot.lock);
	tl_allow_probes(inhibition);
}

static bool can_grow_within(size_t limit)
{
	return atomic_long_read(&depot.allocated) + depot.chunk_size <= limit;
}

/* Returns the bytes of the chunks that can still be had without borrowing. */
static long depot_room(void)
{
	long fresh = READ_ONCE(depot.fresh_count) * depot.chunk_size;
	long unspent = depot.budget - atomic_long_read(&depot.allocated);

	return max(fresh + (READ_ONCE(depot.is_refused) ? min(unspent, 0L) : unspent), 0L);
}

/*
 * The arenas stop growing at a quarter of the memory that the rest has left, and are drained once
 * the rest has taken half. So there are no drains while the arrays gain no new keys.
 */
bool tl_pool_is_under_pressure(void)
{
	return 3 * atomic_long_read(&depot.settled) >= depot_room();
}

static bool needs_drain(void)
{
	return atomic_long_read(&depot.settled) > depot_room();
}

/*
 * When the reserve runs low, the arenas' chunks stop counting toward the budget, since a merge will
 * free them. So what fits depends neither on the number of CPUs nor on how soon the merge comes.
 */
static size_t limit_with_borrowing(void)
{
	return depot.budget + atomic_long_read(&depot.in_arenas);
}

static void depot_give_chunk(struct tl_pool_chunk *chunk)
{
	struct tl_inhibition inhibition;

	depot_lock(&inhibition);
	chunk->next = depot.fresh;
	depot.fresh = chunk;
	depot.fresh_count++;
	depot_unlock(&inhibition);
}

/* The machine must keep enough for the report, unless this is for that or for a merge. */
static struct tl_pool_chunk *allocate_chunk(size_t total, bool is_last_need, bool may_sleep)
{
	if (!tl_can_spare(depot.chunk_size + (is_last_need ? 0 : total / PARTS_PER_REPORT)))
		return NULL;
	if (may_sleep)
		return kvmalloc(depot.chunk_size, GFP_KERNEL | __GFP_NOWARN | __GFP_RETRY_MAYFAIL);
	return kmalloc(depot.chunk_size, GFP_NOWAIT | __GFP_NOWARN | __GFP_NOMEMALLOC);
}

static bool depot_grow(size_t limit, bool may_sleep)
{
	size_t total = atomic_long_add_return(depot.chunk_size, &depot.allocated);
	struct tl_pool_chunk *chunk = NULL;

	if (total <= limit) {
		chunk = allocate_chunk(total, limit == SIZE_MAX || READ_ONCE(depot.report_limit),
				       may_sleep);
		if (may_sleep)
			WRITE_ONCE(depot.is_refused, !chunk);
	}
	if (chunk)
		depot_give_chunk(chunk);
	else
		atomic_long_sub(depot.chunk_size, &depot.allocated);
	return chunk;
}

bool tl_pool_overdraw(void)
{
	return depot_grow(SIZE_MAX, true);
}

/* This may sleep. */
static bool depot_add_chunk(bool may_borrow)
{
	return depot_grow(READ_ONCE(depot.report_limit) ?:
				  may_borrow		? limit_with_borrowing() :
							  depot.budget,
			  true);
}

static void depot_refill(bool is_rescue)
{
	unsigned int goal = is_rescue ? depot.rescue_mark + CHUNKS_PER_RESCUE :
					READ_ONCE(depot.reserve);

	while (READ_ONCE(depot.fresh_count) < goal && depot_add_chunk(is_rescue))
		cond_resched();
}

/*
 * Tasks of the highest priority on every CPU starve even the supplier's rescuer. Then the interrupt
 * takes what is free itself, on a kernel that allows it.
 */
static void depot_call_supplier(struct irq_work *work)
{
	WRITE_ONCE(depot.reserve, depot.full_reserve);
	tl_supplier_call(&depot.supplier, READ_ONCE(depot.fresh_count) <= depot.rescue_mark);
	for (int i = 0; i < CHUNKS_PER_RESCUE && !TL_SPINLOCKS_SLEEP; i++) {
		if (READ_ONCE(depot.fresh_count) <= depot.rescue_mark / 2)
			depot_grow(limit_with_borrowing(), false);
	}
}

static TL_DEFINE_HARD_IRQ_WORK(depot_irq_work, depot_call_supplier);

/* Each shard and the thread take a chunk for their first row, which is no sign of growth. */
static unsigned int low_water_mark(void)
{
	unsigned int reserve = READ_ONCE(depot.reserve);

	return reserve - min(max(reserve / 8, 2 * num_online_cpus() + 1), reserve / 2);
}

static bool needs_supply(void)
{
	unsigned int fresh = READ_ONCE(depot.fresh_count);

	if (fresh <= depot.rescue_mark && depot.supplier.refill)
		return can_grow_within(limit_with_borrowing());
	return fresh < low_water_mark() && can_grow_within(depot.budget);
}

/* An arena keeps track of its own chunks, and the depot of those that are @carved for good. */
static struct tl_pool_chunk *depot_take_chunk(bool is_carved)
{
	struct tl_pool_chunk *chunk;
	struct tl_inhibition inhibition;

	depot_lock(&inhibition);
	chunk = depot.fresh;
	if (chunk) {
		depot.fresh = chunk->next;
		depot.fresh_count--;
		chunk->next = is_carved ? depot.carved : NULL;
		if (is_carved)
			depot.carved = chunk;
	}
	depot_unlock(&inhibition);
	if (chunk && !is_carved)
		atomic_long_add(depot.chunk_size, &depot.in_arenas);
	if (needs_supply())
		tl_irq_work_queue(&depot_irq_work);
	if (needs_drain())
		tl_want_drain();
	return chunk;
}

static struct tl_free_block *depot_take_batch(unsigned int class)
{
	struct tl_free_block *batch;
	struct tl_inhibition inhibition;

	if (!READ_ONCE(depot.batches[class]))
		return NULL;
	depot_lock(&inhibition);
	batch = depot.batches[class];
	if (batch)
		depot.batches[class] = batch->next_batch;
	depot_unlock(&inhibition);
	return batch;
}

static void depot_give_batch(unsigned int class, struct tl_free_block *batch)
{
	struct tl_inhibition inhibition;

	depot_lock(&inhibition);
	batch->next_batch = depot.batches[class];
	depot.batches[class] = batch;
	depot_unlock(&inhibition);
}

static struct tl_pool_cache *cache_of(struct tl_context *c)
{
	return container_of(c->free_lists, struct tl_pool_cache, lists[0]);
}

void tl_pool_borrow_cache(struct tl_context *c)
{
	c->free_lists = depot.lent_cache.lists;
}

void tl_pool_return_cache(struct tl_context *c)
{
	c->free_lists = tl_cpu_state_of(c)->pool->lists;
}

/* The thread replaces what it takes when it can, so that it does not drain the probes' reserve. */
static struct tl_pool_chunk *take_chunk(struct tl_context *c)
{
	struct tl_pool_chunk *chunk;

	if (!tl_may_sleep(c) || cache_of(c) == &depot.lent_cache)
		return depot_take_chunk(true);
	if (!irqs_disabled() && READ_ONCE(depot.fresh_count) <= READ_ONCE(depot.reserve))
		depot_add_chunk(false);
	while (!(chunk = depot_take_chunk(true))) {
		tl_thread_allow_sleep();
		if (!depot_add_chunk(true))
			break;
	}
	return chunk;
}

static struct tl_span whole_span(struct tl_pool_chunk *chunk)
{
	return (struct tl_span){ .next = chunk->bytes, .end = (char *)chunk + depot.chunk_size };
}

size_t tl_pool_largest_block(void)
{
	return depot.chunk_size - sizeof(struct tl_pool_chunk);
}

static void *carve(struct tl_context *c, size_t size)
{
	struct tl_pool_cache *cache = cache_of(c);
	struct tl_span *span = &cache->span;

	if (size <= tl_span_size(&cache->remnant)) {
		span = &cache->remnant;
	} else if (size > tl_span_size(span)) {
		struct tl_pool_chunk *chunk = take_chunk(c);

		if (!chunk)
			return NULL;
		if (tl_span_size(span) > tl_span_size(&cache->remnant))
			cache->remnant = *span;
		*span = whole_span(chunk);
	}
	span->next += size;
	return span->next - size;
}

static noinline void *reload_or_carve(struct tl_context *c, unsigned int class)
{
	struct tl_free_list *list = &c->free_lists[class];
	struct tl_free_block *batch = list->spare ?: depot_take_batch(class);

	if (!batch)
		return carve(c, class_size(class));
	list->spare = NULL;
	list->loaded = batch->next;
	list->room = 1;
	return batch;
}

inline void *tl_pool_allocate(struct tl_context *c, size_t size)
{
	unsigned int class = size_class(size);
	struct tl_free_list *list = &c->free_lists[class];

	return likely(list->loaded) ? tl_free_list_take(list) : reload_or_carve(c, class);
}

void tl_free_list_set_aside(struct tl_context *c, struct tl_free_list *list)
{
	if (list->spare)
		depot_give_batch(list - c->free_lists, list->spare);
	list->spare = list->loaded;
	list->loaded = NULL;
	list->room = list->batch_size;
}

inline void tl_pool_free(struct tl_context *c, void *memory, size_t size)
{
	tl_free_list_give(c, &c->free_lists[size_class(size)], memory);
}

bool tl_arena_extend(struct tl_arena *arena)
{
	struct tl_pool_chunk *chunk = depot_take_chunk(false);

	if (!chunk)
		return false;
	if (arena->last) {
		arena->last->rows_end = arena->span.next;
		arena->last->next = chunk;
		atomic_long_add(depot.chunk_size, &depot.settled);
	} else {
		WRITE_ONCE(arena->first, chunk);
	}
	arena->last = chunk;
	arena->span = whole_span(chunk);
	arena->newest = chunk->bytes;
	return true;
}

void tl_arena_shorten(struct tl_arena *arena)
{
	struct tl_pool_chunk *chunk = arena->first;

	arena->first = chunk->next;
	if (!arena->first)
		*arena = (struct tl_arena){};
	if (atomic_long_read(&depot.allocated) > depot.budget) {
		kvfree(chunk);
		atomic_long_sub(depot.chunk_size, &depot.allocated);
	} else {
		depot_give_chunk(chunk);
	}
	atomic_long_sub(depot.chunk_size, &depot.in_arenas);
	if (arena->first)
		atomic_long_sub(depot.chunk_size, &depot.settled);
}

static void fail_for_memory(struct tl_context *c)
{
	size_t used = atomic_long_read(&depot.allocated);
	size_t limit = READ_ONCE(depot.report_limit) ?: depot.budget;
	const char *name = "";
	u64 rows = tl_largest_array(&name);

	tl_fail(c, TL_CAUSE_MEMORY,
		"arrays are out of memory, at %zu of %zu kB%s; %s has %llu rows",
		min(used, limit) / SZ_1K, depot.budget / SZ_1K,
		used + depot.chunk_size > depot.budget ? "" : " (the machine can spare no more)",
		name, rows);
}

void tl_pool_fail(struct tl_context *c)
{
	bool is_exhausted = READ_ONCE(depot.is_refused) ? !needs_drain() :
							  !can_grow_within(limit_with_borrowing());

	if (is_exhausted || tl_is_thread(c)) {
		fail_for_memory(c);
	} else {
		tl_session_skip(c, TL_LOST_NO_ROW);
		c->fault = TL_FAULT_LEAVE;
	}
}

void tl_pool_extend_for_report(void)
{
	size_t used = max_t(size_t, depot.budget, atomic_long_read(&depot.allocated));

	WRITE_ONCE(depot.report_limit, used + depot.budget / PARTS_PER_REPORT);
}

static void cache_init(struct tl_pool_cache *cache)
{
	size_t batch_bytes = min_t(size_t, depot.chunk_size, USUAL_CHUNK) / BLOCKS_PER_CHUNK;

	for (unsigned int i = 0; i < TL_SIZE_CLASSES; i++)
		cache->lists[i].room = cache->lists[i].batch_size =
			DIV_ROUND_UP(batch_bytes, class_size(i));
}

/* The cache is freed with @cpu_state. */
static int give_cache(struct tl_cpu_state *cpu_state, int node)
{
	cpu_state->pool = tl_allocate_on_node(sizeof(*cpu_state->pool), node);
	if (!cpu_state->pool)
		return -ENOMEM;
	cache_init(cpu_state->pool);
	tl_pool_return_cache(&cpu_state->context);
	return 0;
}

static size_t plan_chunk_size(struct tl_pool_demand demand)
{
	size_t size = max3(depot.budget / CHUNKS_PER_CPU / num_online_cpus(),
			   depot.budget / MOST_SMALL_CHUNKS, BLOCKS_PER_CHUNK * demand.usual_row);
	size_t least = class_size(size_class(demand.largest_row)) + sizeof(struct tl_pool_chunk);

	return roundup_pow_of_two(max(least, clamp_t(size_t, size, SMALLEST_CHUNK, USUAL_CHUNK)));
}

/* Each CPU needs a chunk to start carving from. */
static void plan_reserve(size_t row_size)
{
	size_t cpus = num_online_cpus();
	size_t full = min_t(size_t, LARGEST_RESERVE,
			    BURST_ROWS * (class_size(size_class(row_size)) + sizeof(void *)));
	size_t first = cpus * (tl_program.probes_print ? FIRST_RESERVE_PER_PRINTING_CPU :
							 FIRST_RESERVE_PER_CPU);

	depot.full_reserve = DIV_ROUND_UP(full, depot.chunk_size) + cpus;
	depot.reserve = min(first, full) / depot.chunk_size + cpus;
	depot.rescue_mark = min_t(size_t, depot.reserve, depot.budget / 4 / depot.chunk_size) / 2;
}

int tl_pool_init(struct tl_pool_demand demand)
{
	int cpu, err;

	if (size_class(demand.largest_row) >= TL_SIZE_CLASSES)
		return -E2BIG;
	depot.budget = tl_program.max_memory ?: tl_memory_share();
	depot.chunk_size = plan_chunk_size(demand);
	cache_init(&depot.lent_cache);
	err = give_cache(tl_thread_state, NUMA_NO_NODE);
	for_each_possible_cpu(cpu)
		err = err ?: give_cache(per_cpu(tl_cpu_states, cpu), cpu_to_node(cpu));
	if (!err && tl_program.probes_insert) {
		plan_reserve(demand.usual_row);
		tl_supplier_init(&depot.supplier, depot_refill);
	}
	return err;
}

static void free_chunks(struct tl_pool_chunk *chunk)
{
	while (chunk) {
		struct tl_pool_chunk *next = chunk->next;

		kvfree(chunk);
		chunk = next;
		cond_resched();
	}
}

void tl_pool_deinit(void)
{
	int cpu;

	if (!depot.chunk_size)
		return;
	tl_irq_work_sync(&depot_irq_work);
	tl_supplier_deinit(&depot.supplier);
	for_each_possible_cpu(cpu) {
		const struct tl_pool_cache *cache = per_cpu(tl_cpu_states, cpu)->pool;

		for (u32 generation = 0; cache && generation < 2; generation++)
			free_chunks(cache->arenas[generation].first);
	}
	free_chunks(depot.fresh);
	free_chunks(depot.carved);
	memset(&depot, 0, sizeof(depot));
}
