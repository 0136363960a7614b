// SPDX-License-Identifier: GPL-2.0-or-later
/* Times handlers for -t. Each context has a statistic for each site, in the order of the groups. */
#include "runtime/kernel/builtins/timing.h"
#include <linux/timex.h>

#include "runtime/kernel/core/cpu_state.h"
#include "runtime/kernel/core/output.h"
#include "runtime/kernel/core/thread.h"
#include "runtime/kernel/maps/globals.h"
#include "runtime/kernel/maps/stat.h"

#define TIMING_CELLS (TL_STAT_CELLS + TL_SQUARES_CELLS)

/* If @site is NULL, this returns the number of sites. */
static size_t site_number(const struct tl_site *site)
{
	size_t number = 0;

	tl_for_each_group(group) {
		if (site >= group->sites && site < group->sites + group->count)
			return number + (site - group->sites);
		number += group->count;
	}
	return number;
}

size_t tl_timing_bytes(void)
{
	return tl_program.times_handlers ? site_number(NULL) * TIMING_CELLS * sizeof(s64) : 0;
}

static s64 *timing_of(const struct tl_context *c, const struct tl_site *site)
{
	return c->timings + site_number(site) * TIMING_CELLS;
}

u64 tl_cycles(void)
{
	return get_cycles();
}

void tl_note_cycles(struct tl_context *c, u64 start)
{
	/* The session thread may have moved to a CPU whose counter is behind. */
	s64 cycles = max_t(s64, tl_cycles() - start, 0);
	s64 *timing = timing_of(c, c->site);

	tl_stat_add(timing, cycles);
	tl_stat_add_square(timing, cycles);
}

static void report_site(struct tl_context *c, const struct tl_site *site)
{
	static const struct tl_global shape = { .type = TL_STAT,
						.value_cells = TIMING_CELLS,
						.has_squares = true };
	static const enum tl_extractor columns[] = { TL_EXTRACT_COUNT, TL_EXTRACT_MIN,
						     TL_EXTRACT_AVG, TL_EXTRACT_MAX,
						     TL_EXTRACT_VARIANCE };
	struct tl_string name = tl_literal(site->name);
	s64 *total = timing_of(c, site);
	char *to;
	int cpu;

	for_each_possible_cpu(cpu)
		tl_merge_value(&shape, total,
			       timing_of(&per_cpu(tl_cpu_states, cpu)->context, site));
	if (!total[TL_STAT_COUNT])
		return;
	to = tl_record_open(c, TL_RECORD_TIMING,
			    (1 + ARRAY_SIZE(columns)) * sizeof(s64) + tl_string_record_size(name));
	if (!to)
		return;
	to = tl_put_string(tl_put_number(to, tl_probe_of(site)->point), name);
	for (size_t i = 0; i < ARRAY_SIZE(columns); i++)
		to = tl_put_number(to, tl_stat_extract(c, total, columns[i]));
	tl_record_close(c, to);
}

void tl_timing_report(void)
{
	tl_for_each_group(group) {
		for (u32 i = 0; tl_program.times_handlers && i < group->count; i++)
			report_site(&tl_thread_state->context, &group->sites[i]);
	}
	tl_thread_flush();
}
