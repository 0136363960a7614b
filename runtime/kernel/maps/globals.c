// SPDX-License-Identifier: GPL-2.0-or-later
/* Gives globals their initial values and tables, and counts and merges what they hold. */
#include <linux/random.h>
#include <linux/uaccess.h>

#include "runtime/kernel/core/cpu_state.h"
#include "runtime/kernel/maps/globals.h"
#include "runtime/kernel/maps/stat.h"
#include "runtime/kernel/maps/table.h"

void *tl_in_shard(const struct tl_global *global, int cpu, u32 generation)
{
	return per_cpu(tl_cpu_states, cpu)->context.shards[generation] + global->shard_offset;
}

static void array_init(const struct tl_global *array)
{
	struct tl_table *tables = array->storage;
	int cpu;

	for (unsigned int i = 0; i < tl_table_count(array); i++)
		tl_table_init(&tables[i]);
	if (array->sharing != TL_SHARED_SHARDED)
		return;
	for (u32 generation = 0; generation < 2; generation++) {
		tl_table_init(&array->backlogs[generation]);
		for_each_possible_cpu(cpu)
			tl_table_init(tl_in_shard(array, cpu, generation));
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
	*(struct tl_string *)global->storage = tl_terminate(global->buffer, length);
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
	struct tl_pool_demand demand = { .largest_row = 1, .usual_row = 1 };

	tl_hash_seed = get_random_u64();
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
	for (u32 generation = 0; generation < 2; generation++) {
		rows += READ_ONCE(array->backlogs[generation].rows);
		for_each_possible_cpu(cpu) {
			const struct tl_table *shard = tl_in_shard(array, cpu, generation);

			rows += READ_ONCE(shard->rows);
		}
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
