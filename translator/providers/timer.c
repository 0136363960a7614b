// SPDX-License-Identifier: GPL-2.0-or-later
/* timer.s(N) and its relatives. */
#include "translator/providers/provider.h"
#include "translator/syntax/printer.h"

#define NANOSECONDS_PER_SECOND 1000000000

/* Faster than this, a CPU may do nothing but take the interrupts. */
#define SHORTEST_PERIOD_NS 100000

/* A period is added to the time since boot, and the sum must not overflow. */
#define LONGEST_PERIOD_NS (INT64_MAX / 4)

/* 0 if it is out of range. */
static int64_t period_ns(const char *unit, int64_t count)
{
	int64_t scale = NANOSECONDS_PER_SECOND;

	if (count <= 0)
		return 0;
	if (streq(unit, "hz"))
		return NANOSECONDS_PER_SECOND / count;
	for (const char *letter = "smun"; *letter != unit[0]; letter++)
		scale /= 1000;
	return count <= LONGEST_PERIOD_NS / scale ? count * scale : 0;
}

static void resolve_timer(struct resolution *resolution)
{
	const struct component *unit = &resolution->point->components.items[1];
	struct site site = {
		.name = point_text(resolution->cx, resolution->point),
		.detail = "",
		.address = period_ns(unit->name, unit->argument->number),
	};

	if (site.address >= SHORTEST_PERIOD_NS) {
		PUSH(resolution->cx, resolution->sites, site);
		return;
	}
	resolution->problem.message = "this timer's interval is out of range";
	resolution->problem.hint = "use an interval from 100 microseconds (10000 Hz) to 70 years";
}

const struct provider timer_provider = {
	.runtime_name = "tl_provider_timer",
	.timing = RUNS_AT_HIT_OR_LATER,
	.forms = (const char *const[]){ "timer.s(N)", "timer.sec(N)", "timer.ms(N)",
					"timer.msec(N)", "timer.us(N)", "timer.usec(N)",
					"timer.ns(N)", "timer.nsec(N)", "timer.hz(N)", NULL },
	.resolve = resolve_timer,
};
