// SPDX-License-Identifier: GPL-2.0-or-later
/* See pool.h. */
#include <linux/mm.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "alarm.h"
#include "allowance.h"
#include "globals.h"
#include "runner.h"
#include "thread.h"

#define SMALLEST_CHUNK SZ_128K
#define BATCH_BYTES SZ_8K
#define PARTS_PER_REPORT 4

/*
 * The reserve is for a burst of rows that comes before the worker can run. The most is enough for a
 * statistic and a key or two in each. A small machine starts with less, until the arrays grow.
 */
#define BURST_ROWS 100000
#define LARGEST_RESERVE (12 * SZ_1M)
#define FIRST_RESERVE_PER_CPU (5 * SZ_512K)
#define FIRST_RESERVE_PER_PRINTING_CPU (3 * SZ_256K)

struct chunk {
	struct chunk *next;
	char bytes[] __aligned(TL_FINE_STEP);
};

static struct {
	struct tl_lock lock; /* over the three lists and fresh_count */
	struct chunk *fresh, *carved;
	struct tl_free_block *batches[TL_SIZE_CLASSES];
	unsigned int fresh_count;

	unsigned int reserve; /* chunks that the worker keeps fresh */
	unsigned int full_reserve; /* the same, once the arrays have used some */
	size_t chunk_size;
	size_t budget;
	atomic_long_t allocated;
	bool exhausted, is_reporting;
	struct work_struct worker;
} depot;

/* Above the fine classes come two for each power of two. */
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

/* Holders are quiet and do a few stores, so there is no reason to give up. */
static void depot_lock(struct tl_quiet *quiet)
{
	tl_quiet_begin(quiet);
	while (cmpxchg_acquire(&depot.lock.state, TL_UNLOCKED, TL_LOCKED_BY_PROBE) != TL_UNLOCKED)
		cpu_relax();
}

static void depot_unlock(const struct tl_quiet *quiet)
{
	tl_unlock(&depot.lock);
	tl_quiet_end(quiet);
}

static bool can_grow_to(size_t bytes)
{
	if (READ_ONCE(depot.is_reporting))
		return bytes <= depot.budget + depot.budget / PARTS_PER_REPORT &&
		       tl_can_spare(depot.chunk_size);
	return bytes <= depot.budget && tl_can_spare(depot.chunk_size + bytes / PARTS_PER_REPORT);
}

/* Sleeps. */
static bool depot_add_chunk(void)
{
	struct chunk *chunk = NULL;
	struct tl_quiet quiet;

	if (can_grow_to(atomic_long_add_return(depot.chunk_size, &depot.allocated)))
		chunk = kvmalloc(depot.chunk_size, GFP_KERNEL | __GFP_NOWARN | __GFP_RETRY_MAYFAIL);
	WRITE_ONCE(depot.exhausted, !chunk);
	if (!chunk) {
		atomic_long_sub(depot.chunk_size, &depot.allocated);
		return false;
	}
	depot_lock(&quiet);
	chunk->next = depot.fresh;
	depot.fresh = chunk;
	depot.fresh_count++;
	depot_unlock(&quiet);
	return true;
}

static void depot_refill(struct work_struct *work)
{
	while (READ_ONCE(depot.fresh_count) < depot.reserve && depot_add_chunk())
		cond_resched();
}

static void depot_wake_worker(struct irq_work *work)
{
	WRITE_ONCE(depot.reserve, depot.full_reserve);
	queue_work(system_highpri_wq, &depot.worker);
}

static TL_DEFINE_ALARM(depot_alarm, depot_wake_worker);

/* Each context takes a chunk for its first row, which is no sign that the arrays will grow. */
static unsigned int low_water_mark(void)
{
	unsigned int reserve = READ_ONCE(depot.reserve);

	return reserve - min(max(reserve / 8, num_online_cpus() + 1), reserve / 2);
}

static struct chunk *depot_take_chunk(void)
{
	struct tl_quiet quiet;
	struct chunk *chunk;

	depot_lock(&quiet);
	chunk = depot.fresh;
	if (chunk) {
		depot.fresh = chunk->next;
		depot.fresh_count--;
		chunk->next = depot.carved;
		depot.carved = chunk;
	}
	depot_unlock(&quiet);
	if (READ_ONCE(depot.fresh_count) < low_water_mark())
		tl_alarm_raise(&depot_alarm);
	return chunk;
}

static struct tl_free_block *depot_take_batch(unsigned int class)
{
	struct tl_free_block *batch;
	struct tl_quiet quiet;

	if (!READ_ONCE(depot.batches[class]))
		return NULL;
	depot_lock(&quiet);
	batch = depot.batches[class];
	if (batch)
		depot.batches[class] = batch->next_batch;
	depot_unlock(&quiet);
	return batch;
}

static void depot_give_batch(unsigned int class, struct tl_free_block *batch)
{
	struct tl_quiet quiet;

	depot_lock(&quiet);
	batch->next_batch = depot.batches[class];
	depot.batches[class] = batch;
	depot_unlock(&quiet);
}

/* The thread replaces what it takes when it can, so that it does not drain the probes' reserve. */
static struct chunk *take_chunk(struct tl_context *c)
{
	struct chunk *chunk;

	if (!tl_may_sleep(c))
		return depot_take_chunk();
	if (!irqs_disabled())
		depot_add_chunk();
	while (!(chunk = depot_take_chunk())) {
		tl_thread_allow_sleep();
		if (!depot_add_chunk())
			break;
	}
	return chunk;
}

static void *carve(struct tl_context *c, size_t size)
{
	struct tl_pool_cache *cache = &tl_runner_of(c)->pool;

	if (size > (size_t)(cache->end - cache->next)) {
		struct chunk *chunk = take_chunk(c);

		if (!chunk)
			return NULL;
		cache->next = chunk->bytes;
		cache->end = (char *)chunk + depot.chunk_size;
	}
	cache->next += size;
	return cache->next - size;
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

static void fail_for_memory(struct tl_context *c)
{
	size_t used = atomic_long_read(&depot.allocated);
	const char *name = "";
	u64 rows = tl_largest_array(&name);

	tl_fail(c, TL_CAUSE_MEMORY,
		"arrays are out of memory, at %zu of %zu kB%s; %s has %llu rows", used / SZ_1K,
		depot.budget / SZ_1K,
		used + depot.chunk_size > depot.budget ? "" : " (the machine can spare no more)",
		name, rows);
}

void tl_pool_fail(struct tl_context *c)
{
	if (READ_ONCE(depot.exhausted) || tl_is_thread(c)) {
		fail_for_memory(c);
	} else {
		tl_session_skip(c, TL_LOST_NO_ROW);
		c->fault = TL_FAULT_LEAVE;
	}
}

void tl_pool_extend_for_report(void)
{
	WRITE_ONCE(depot.is_reporting, true);
}

static void cache_init(struct tl_runner *runner)
{
	struct tl_free_list *lists = runner->pool.lists;

	runner->context.free_lists = lists;
	for (unsigned int i = 0; i < TL_SIZE_CLASSES; i++)
		lists[i].room = lists[i].batch_size = DIV_ROUND_UP(BATCH_BYTES, class_size(i));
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
}

int tl_pool_init(struct tl_pool_demand demand)
{
	unsigned int class = size_class(demand.largest_block);
	int cpu;

	INIT_WORK(&depot.worker, depot_refill);
	if (class >= TL_SIZE_CLASSES)
		return -E2BIG;
	depot.budget = tl_program.max_memory ?: tl_memory_share();
	depot.chunk_size = max_t(size_t, SMALLEST_CHUNK,
				 roundup_pow_of_two(class_size(class) + sizeof(struct chunk)));
	cache_init(tl_thread_runner);
	for_each_possible_cpu(cpu)
		cache_init(per_cpu(tl_cpu_runner, cpu));
	if (tl_program.probes_insert)
		plan_reserve(demand.usual_row);
	depot_refill(&depot.worker);
	return 0;
}

static void free_chunks(struct chunk *chunk)
{
	while (chunk) {
		struct chunk *next = chunk->next;

		kvfree(chunk);
		chunk = next;
		cond_resched();
	}
}

void tl_pool_deinit(void)
{
	if (!depot.worker.func)
		return;
	tl_alarm_await(&depot_alarm);
	cancel_work_sync(&depot.worker);
	free_chunks(depot.fresh);
	free_chunks(depot.carved);
	memset(&depot, 0, sizeof(depot));
}
