// SPDX-License-Identifier: GPL-2.0-or-later
/* Sets globals up, and folds the CPUs' shards into the master. */
#include <linux/cpu.h>
#include <linux/random.h>
#include <linux/smp.h>
#include <linux/uaccess.h>

#include "globals.h"
#include "runner.h"
#include "stat.h"
#include "table.h"
#include "thread.h"

/* After a fold, the probes must add each row to their shards again. */
#define FOLD_INTERVAL HZ

u32 tl_generation __read_mostly;

static struct {
	bool is_wanted;
	unsigned long last_at;
} folding;

static void *in_shard(const struct tl_global *global, int cpu, u32 generation)
{
	return per_cpu(tl_cpu_runner, cpu)->context.shards[generation] + global->shard_offset;
}

static void array_init(const struct tl_global *array)
{
	struct tl_table *tables = array->storage;
	int cpu;

	for (unsigned int i = 0; i < tl_table_count(array); i++)
		tl_table_init(&tables[i]);
	if (array->sharing != TL_SHARED_SHARDED)
		return;
	for_each_possible_cpu(cpu) {
		tl_table_init(in_shard(array, cpu, 0));
		tl_table_init(in_shard(array, cpu, 1));
	}
}

static int set_global(const struct tl_global *global, u64 value)
{
	long length;

	if (global->key_count || global->type == TL_STAT)
		return -EINVAL;
	if (global->type == TL_LONG) {
		*(s64 *)global->storage = value;
		return 0;
	}
	length = strncpy_from_user(global->buffer, u64_to_user_ptr(value), tl_program.max_string);
	if (length < 0)
		return length;
	*(struct tl_string *)global->storage = tl_seal(global->buffer, length);
	return 0;
}

int tl_globals_set(const struct tl_setting __user *settings, u32 count)
{
	struct tl_setting setting;
	int err = 0;

	for (u32 i = 0; !err && i < count; i++) {
		if (copy_from_user(&setting, &settings[i], sizeof(setting)))
			return -EFAULT;
		if (setting.global >= tl_program.global_count)
			return -EINVAL;
		err = set_global(tl_program.globals[setting.global], setting.value);
	}
	return err;
}

struct tl_pool_demand tl_globals_init(void)
{
	struct tl_pool_demand demand = { 1, 1 };

	tl_hash_seed = get_random_u64();
	folding.last_at = jiffies;
	for (u32 i = 0; i < tl_program.global_count; i++) {
		const struct tl_global *global = tl_program.globals[i];

		if (!global->key_count)
			continue;
		array_init(global);
		tl_table_add_demand(global, &demand);
	}
	return demand;
}

static u64 count_rows(const struct tl_global *array)
{
	const struct tl_table *tables = array->storage;
	u64 rows = 0;
	int cpu;

	for (unsigned int i = 0; i < tl_table_count(array); i++)
		rows += READ_ONCE(tables[i].rows);
	if (array->sharing != TL_SHARED_SHARDED)
		return rows;
	for_each_possible_cpu(cpu) {
		for (u32 generation = 0; generation < 2; generation++)
			rows += READ_ONCE(
				((struct tl_table *)in_shard(array, cpu, generation))->rows);
	}
	return rows;
}

u64 tl_largest_array(const char **name)
{
	u64 most = 0;

	for (u32 i = 0; i < tl_program.global_count; i++) {
		const struct tl_global *global = tl_program.globals[i];
		u64 rows = global->key_count ? count_rows(global) : 0;

		if (global->key_count && rows >= most) {
			most = rows;
			*name = global->name;
		}
	}
	return most;
}

void tl_merge_value(const struct tl_global *global, s64 *to, const s64 *from)
{
	unsigned int cell = TL_STAT_CELLS;

	if (global->type == TL_LONG) {
		*to += *from;
		return;
	}
	if (!from[TL_STAT_COUNT])
		return;
	if (!to[TL_STAT_COUNT] || from[TL_STAT_MIN] < to[TL_STAT_MIN])
		to[TL_STAT_MIN] = from[TL_STAT_MIN];
	if (!to[TL_STAT_COUNT] || from[TL_STAT_MAX] > to[TL_STAT_MAX])
		to[TL_STAT_MAX] = from[TL_STAT_MAX];
	to[TL_STAT_COUNT] += from[TL_STAT_COUNT];
	to[TL_STAT_SUM] += from[TL_STAT_SUM];
	if (global->has_squares) {
		*(tl_squares *)(to + cell) += *(const tl_squares *)(from + cell);
		cell += TL_SQUARES_CELLS;
	}
	for (; cell < global->value_cells; cell++)
		to[cell] += from[cell];
}

static void fold_global(struct tl_context *c, const struct tl_global *global, void *shard)
{
	if (global->key_count) {
		bool had_failed = c->fault;

		tl_table_fold(c, global, global->storage, shard);
		/* No line of the script will show which array it is. */
		if (c->fault && !had_failed) {
			size_t length = strlen(c->fault_message);

			snprintf(c->fault_message + length, TL_MESSAGE_BYTES - sizeof(u64) - length,
				 ", in %s", global->name);
		}
	} else {
		tl_merge_value(global, global->storage, shard);
		memset(shard, 0, global->value_cells * sizeof(s64));
	}
}

bool tl_fold(struct tl_context *c)
{
	const struct tl_site *site;
	u32 old = tl_generation;
	int cpu;

	/* A wish from here on must lead to another fold. */
	smp_store_mb(folding.is_wanted, false);
	folding.last_at = jiffies;
	/* Once every CPU has taken an interrupt, no handler is using the old generation. */
	cpus_read_lock(); /* one on its way up or down hits probes, and would get no interrupt */
	WRITE_ONCE(tl_generation, !old);
	kick_all_cpus_sync();
	cpus_read_unlock();
	for (u32 i = 0; i < tl_program.global_count; i++) {
		const struct tl_global *global = tl_program.globals[i];

		if (global->sharing != TL_SHARED_SHARDED)
			continue;
		for_each_possible_cpu(cpu)
			fold_global(c, global, in_shard(global, cpu, old));
	}
	if (!c->fault)
		return true;
	/* No one probe is to blame, and the last fold need not say it again. */
	site = c->site;
	c->site = NULL;
	if (tl_session_allows(TL_PHASE_ERROR))
		c->fault = TL_FAULT_LEAVE;
	tl_handler_failed(c);
	c->site = site;
	return false;
}

void tl_want_fold(void)
{
	if (READ_ONCE(folding.is_wanted))
		return;
	WRITE_ONCE(folding.is_wanted, true);
	tl_session_wake_soon();
}

static void fold_unread(struct tl_context *c)
{
	tl_fold(c);
}

long tl_folds_serve(void)
{
	static const struct tl_site folder = { .handler = fold_unread };
	unsigned long waited = jiffies - folding.last_at;

	if (!READ_ONCE(folding.is_wanted))
		return MAX_SCHEDULE_TIMEOUT;
	if (waited < FOLD_INTERVAL)
		return FOLD_INTERVAL - waited;
	tl_thread_run(&folder);
	return MAX_SCHEDULE_TIMEOUT;
}
