// SPDX-License-Identifier: GPL-2.0-or-later
/* Inserts into shards, spills them and merges them. shards.h gives the design. */
#include <linux/cpu.h>
#include <linux/sizes.h>
#include <linux/smp.h>

#include "runtime/kernel/core/cpu_state.h"
#include "runtime/kernel/core/thread.h"
#include "runtime/kernel/maps/globals.h"
#include "runtime/kernel/maps/shards.h"
#include "runtime/kernel/maps/table.h"

/* After a merge, the probes must add each row to their shards again. */
#define MERGE_INTERVAL HZ

/* One hold of the lock merges this many bytes of rows, which takes a few microseconds. */
#define SPILL_BYTES SZ_4K

#define for_each_sharded(global)                                                        \
	for (const struct tl_global *const *at = tl_program.globals, *global;           \
	     at < tl_program.globals + tl_program.global_count && (global = *at); at++) \
		if (global->sharing != TL_SHARED_SHARDED) {                             \
		} else

static struct {
	/*
	 * This protects the pool's lent cache, this generation's backlogs and an unclaimed master.
	 */
	struct tl_lock lock;
	bool is_claimed, has_begun;
} spilling __cacheline_aligned_in_smp;

/* This records how the session thread has excluded spills while it merges one batch of rows. */
struct merging {
	bool has_claimed;
	struct tl_inhibition inhibition;
};

enum merge_purpose {
	MERGE_TO_READ_SCALARS,
	MERGE_TO_READ_ALL,
	MERGE_UNREAD, /* so spills may go on into the master, and need no backlog */
};

static struct {
	bool is_wanted, is_drain_wanted;
	unsigned long next_at;
	struct cpumask cpus;
} merging;

static struct tl_arena *arena_of(int cpu, u32 generation)
{
	return &per_cpu(tl_cpu_states, cpu)->pool->arenas[generation];
}

static struct tl_row *row_after(struct tl_row *row)
{
	return (void *)row + row->size;
}

static void want_merge(bool *request)
{
	if (READ_ONCE(*request))
		return;
	WRITE_ONCE(*request, true);
	tl_session_wake_soon();
}

void tl_want_drain(void)
{
	want_merge(&merging.is_drain_wanted);
}

/* The limit is for all the tables together, and an overflow should not wait for the end to show. */
static void watch_limit(const struct tl_global *array, u64 more_rows)
{
	const struct tl_table *master = array->storage;

	if (array->row_limit && READ_ONCE(master->rows) + more_rows > array->row_limit)
		want_merge(&merging.is_wanted);
}

static void spilling_lock(struct tl_context *c)
{
	tl_spin_lock(&spilling.lock);
	tl_pool_borrow_cache(c);
}

static void spilling_unlock(struct tl_context *c)
{
	tl_pool_return_cache(c);
	tl_unlock(&spilling.lock);
}

/*
 * Returns once every spill sees what the caller has stored. The barrier pairs with that of taking
 * the lock: either we see it held, or its next holder sees the store.
 */
static void await_spill(void)
{
	smp_mb();
	smp_cond_load_acquire(&spilling.lock.state, VAL == TL_UNLOCKED);
}

static void release_master(void)
{
	if (!spilling.is_claimed)
		return;
	/* Pairs with spill_row(). */
	smp_store_release(&spilling.is_claimed, false);
	for_each_sharded(global) {
		if (global->key_count && READ_ONCE(global->backlogs[tl_generation].rows))
			tl_want_drain();
	}
}

/* The claim lasts until the handler ends. It takes effect once await_spill() has returned. */
static void begin_claim(void)
{
	WRITE_ONCE(spilling.is_claimed, true);
	tl_thread_defer(release_master);
}

void tl_master_claim(void)
{
	begin_claim();
	await_spill();
}

static bool spill_row(struct tl_context *c, struct tl_row *row, u32 generation)
{
	const struct tl_global *array = row->array;
	struct tl_table *table = &array->backlogs[generation];

	/* Pairs with release_master(). A key that is in the backlog needs no second row. */
	if (!smp_load_acquire(&spilling.is_claimed) && !tl_table_find_row(array, table, row))
		table = array->storage;
	if (!tl_table_merge(c, array, table, row))
		return false;
	watch_limit(array, 0);
	tl_unchain_row(array, c->shard + array->shard_offset, row);
	row->array = NULL;
	return true;
}

/* Returns false if some of the newest rows are still there, and must be settled. */
static bool spill(struct tl_context *c, struct tl_arena *arena, u32 generation)
{
	struct tl_row *row = (void *)arena->newest, *end = (void *)arena->span.next;

	if (row == end)
		return true;
	spilling_lock(c);
	WRITE_ONCE(spilling.has_begun, true);
	/* Pairs with merge_shards(), which has the backlogs of the old generation. */
	if (generation == smp_load_acquire(&tl_generation)) {
		while (row < end && spill_row(c, row, generation))
			row = row_after(row);
	}
	spilling_unlock(c);
	if (row < end)
		return false;
	arena->span.next = arena->newest;
	return true;
}

static noinline bool renew_span(struct tl_context *c, struct tl_arena *arena, size_t size)
{
	u32 generation = arena - tl_cpu_state_of(c)->pool->arenas;

	if (!tl_pool_is_under_pressure() || !spill(c, arena, generation))
		arena->newest = arena->span.next;
	/* In a short span, every few rows would take the lock. */
	if (tl_span_size(&arena->span) < max_t(size_t, size, SPILL_BYTES / 2))
		tl_arena_extend(arena);
	return size <= tl_span_size(&arena->span);
}

static bool make_span(struct tl_context *c, struct tl_arena *arena, size_t size)
{
	return likely(size <= tl_span_size(&arena->span) &&
		      arena->span.next - arena->newest < SPILL_BYTES) ||
	       renew_span(c, arena, size);
}

struct tl_row *tl_shard_insert(struct tl_context *c, const struct tl_global *array,
			       struct tl_table *table, u32 hash, const struct tl_value *keys)
{
	u32 generation = c->shard != c->shards[0];
	struct tl_arena *arena = &tl_cpu_state_of(c)->pool->arenas[generation];
	size_t size = tl_row_size(array, keys);
	struct tl_row *row;

	if (tl_is_thread(c))
		return tl_insert(c, array, table, hash, keys);
	if (unlikely(array->row_limit)) {
		const struct tl_table *other = c->shards[!generation] + array->shard_offset;

		watch_limit(array,
			    (1ULL + table->rows + READ_ONCE(other->rows)) * num_online_cpus());
		if (table->rows >= array->row_limit) {
			tl_fail_for_overflow(c, array);
			return NULL;
		}
	}
	if (table->rows >= table->buckets && make_span(c, arena, tl_table_growth(table)))
		tl_table_split(c, array, table, &arena->span);
	if (unlikely(!make_span(c, arena, size))) {
		tl_pool_fail(c);
		return NULL;
	}
	row = (void *)arena->span.next;
	arena->span.next += size;
	tl_row_init(array, row, size, hash, keys);
	row->array = array;
	tl_chain_row(table, tl_bucket(array, table, hash), row);
	return row;
}

/*
 * Probes may spill into a master that is not claimed, so the thread takes their lock. But that has
 * it miss the hits of NMIs, so until there are spills it claims the master for each batch instead.
 */
static void begin_merging(struct tl_context *c, struct merging *merging)
{
	merging->has_claimed = !spilling.is_claimed && !READ_ONCE(spilling.has_begun);
	if (merging->has_claimed)
		tl_master_claim();
	if (spilling.is_claimed)
		return;
	tl_inhibit_probes(&merging->inhibition);
	spilling_lock(c);
}

static void end_merging(struct tl_context *c, const struct merging *merging)
{
	if (merging->has_claimed) {
		release_master();
	} else if (!spilling.is_claimed) {
		spilling_unlock(c);
		tl_allow_probes(&merging->inhibition);
	}
	cond_resched();
}

/* The row is dropped, with a fault, only if even an overdraft is refused. */
static void merge_row(struct tl_context *c, const struct tl_global *array, struct tl_row *row,
		      struct merging *merging)
{
	while (!tl_table_merge(c, array, array->storage, row) && !c->fault) {
		end_merging(c, merging);
		if (!tl_pool_overdraw())
			tl_pool_fail(c);
		begin_merging(c, merging);
	}
}

static void merge_chunk(struct tl_context *c, struct tl_row *row, const struct tl_row *end)
{
	while (row < end) {
		const struct tl_row *pause = (void *)row + SPILL_BYTES;
		struct merging merging;

		begin_merging(c, &merging);
		for (; row < min(end, pause); row = row_after(row)) {
			if (row->array)
				merge_row(c, row->array, row, &merging);
		}
		end_merging(c, &merging);
	}
}

static void merge_backlog(struct tl_context *c, const struct tl_global *array,
			  struct tl_table *backlog)
{
	while (backlog->rows) {
		struct merging merging;

		begin_merging(c, &merging);
		for (size_t bytes = 0; backlog->rows && bytes < SPILL_BYTES;) {
			struct tl_row *row = tl_row_of(backlog->ages.newer);

			bytes += row->size;
			merge_row(c, array, row, &merging);
			tl_remove(c, array, backlog, row);
		}
		end_merging(c, &merging);
	}
}

static void merge_arrays(struct tl_context *c, int cpu, u32 generation)
{
	struct tl_arena *arena = arena_of(cpu, generation);
	struct tl_pool_chunk *chunk;

	while ((chunk = arena->first)) {
		merge_chunk(c, (void *)chunk->bytes,
			    (void *)(chunk->next ? chunk->rows_end : arena->span.next));
		tl_arena_shorten(arena);
	}
	for_each_sharded(global) {
		if (global->key_count)
			tl_table_init(tl_in_shard(global, cpu, generation));
	}
}

static void merge_scalars(int cpu, u32 generation)
{
	for_each_sharded(global) {
		s64 *cells = tl_in_shard(global, cpu, generation);

		if (global->key_count)
			continue;
		tl_merge_value(global, global->storage, cells);
		memset(cells, 0, global->value_cells * sizeof(*cells));
	}
}

/* A run's stores are visible before it frees its context, so this misses none that has ended. */
static bool may_have_added(int cpu, u32 generation, bool with_arrays)
{
	if (tl_is_busy(&per_cpu(tl_cpu_states, cpu)->context))
		return true;
	/* A run adds before it frees its context, so look in the other order. */
	smp_rmb();
	for_each_sharded(global) {
		if (!global->key_count && memchr_inv(tl_in_shard(global, cpu, generation), 0,
						     global->value_cells * sizeof(s64)))
			return true;
	}
	return with_arrays && READ_ONCE(arena_of(cpu, generation)->first);
}

/*
 * Handlers run with interrupts off, so those under way have ended once their CPUs have taken an
 * interrupt.
 */
static void interrupt_cpus(const struct cpumask *cpus)
{
	bool are_online;

	preempt_disable();
	are_online = cpumask_subset(cpus, cpu_online_mask);
	if (are_online)
		smp_call_function_many(cpus, tl_empty_interrupt, NULL, true);
	preempt_enable();
	if (are_online)
		return;
	/* A CPU on its way up or down hits probes, and would get no interrupt. */
	cpus_read_lock();
	on_each_cpu_mask(cpus, tl_empty_interrupt, NULL, true);
	cpus_read_unlock();
}

/* Merges the generation that is not current. The shard of a CPU that had no hits is left alone. */
static void merge_old_generation(struct tl_context *c, bool with_arrays)
{
	u32 old = !tl_generation;
	int cpu;

	for_each_possible_cpu(cpu)
		__assign_bit(cpu, cpumask_bits(&merging.cpus),
			     may_have_added(cpu, old, with_arrays));
	interrupt_cpus(&merging.cpus);
	for_each_cpu(cpu, &merging.cpus)
		merge_scalars(cpu, old);
	if (!with_arrays)
		return;
	for_each_sharded(global) {
		if (global->key_count)
			merge_backlog(c, global, &global->backlogs[old]);
	}
	for_each_cpu(cpu, &merging.cpus)
		merge_arrays(c, cpu, old);
}

/*
 * A hit has no barrier between marking its CPU busy and reading the generation. So a straggler can
 * read the old one while its CPU still looks idle, and add to a shard that this merge passes over.
 * That is safe, since we touch no shard whose CPU we have not interrupted. It is also right: the
 * straggler began too late to be owed a place in this merge, and whatever follows from it comes
 * after the switch, and goes to the new generation. The next merge starts by merging what
 * stragglers left, before that generation is current again.
 */
static void merge_shards(struct tl_context *c, enum merge_purpose purpose)
{
	bool with_arrays = purpose != MERGE_TO_READ_SCALARS;

	if (with_arrays) {
		/* A request from here on must lead to another merge. */
		WRITE_ONCE(merging.is_drain_wanted, false);
		smp_store_mb(merging.is_wanted, false);
		merging.next_at = jiffies + MERGE_INTERVAL;
	}
	merge_old_generation(c, with_arrays);
	/*
	 * Claim as late as possible, or both generations' backlogs would fill with the same keys.
	 */
	if (purpose == MERGE_TO_READ_ALL)
		begin_claim();
	/* Handlers that see the new generation must find its shards as we left them. */
	smp_store_release(&tl_generation, !tl_generation);
	/* This also has every CPU see the switch before we look at any. */
	await_spill();
	merge_old_generation(c, with_arrays);
}

static bool is_over_limit(const struct tl_global *array)
{
	const struct tl_table *master = array->storage;

	return array->key_count && array->row_limit && READ_ONCE(master->rows) > array->row_limit;
}

static void enforce_limit(struct tl_context *c, const struct tl_global *array)
{
	struct tl_table *master = array->storage;

	if (!is_over_limit(array))
		return;
	tl_master_claim();
	if (!c->fault) {
		size_t length;

		tl_fail_for_overflow(c, array);
		/* No line of the script will show which array it is. */
		length = strlen(c->fault_message);
		snprintf(c->fault_message + length, TL_MESSAGE_BYTES - sizeof(u64) - length,
			 ", in %s", array->name);
	}
	while (master->rows > array->row_limit) {
		tl_remove(c, array, master, tl_row_of(master->ages.older));
		cond_resched();
	}
}

static bool finish_merge(struct tl_context *c)
{
	const struct tl_site *site = c->site;

	for_each_sharded(global)
		enforce_limit(c, global);
	if (!c->fault)
		return true;
	/* No one probe is to blame, and the last merge need not say it again. */
	c->site = NULL;
	if (tl_session_allows(TL_PHASE_ERROR))
		c->fault = TL_FAULT_LEAVE;
	tl_handler_failed(c);
	c->site = site;
	return false;
}

bool tl_merge_shards(struct tl_context *c)
{
	merge_shards(c, MERGE_TO_READ_ALL);
	return finish_merge(c);
}

void tl_merge_scalar_shards(struct tl_context *c)
{
	merge_shards(c, MERGE_TO_READ_SCALARS);
}

static void merge_unread(struct tl_context *c)
{
	merge_shards(c, MERGE_UNREAD);
	finish_merge(c);
}

long tl_merges_serve(void)
{
	static const struct tl_site merger = { .handler = merge_unread };
	unsigned long wait = merging.next_at - jiffies;

	if (!READ_ONCE(merging.is_drain_wanted)) {
		if (!READ_ONCE(merging.is_wanted))
			return MAX_SCHEDULE_TIMEOUT;
		if (wait && wait <= MERGE_INTERVAL)
			return wait;
	}
	tl_thread_run(&merger);
	return MAX_SCHEDULE_TIMEOUT;
}
