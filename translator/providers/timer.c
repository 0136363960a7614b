// SPDX-License-Identifier: GPL-2.0-or-later
/* timer.s(N) and its relatives, and timer.profile. */
#include "translator/kernel/kernel.h"
#include "translator/providers/provider.h"
#include "translator/syntax/printer.h"

#define NANOSECONDS_PER_SECOND 1000000000

/* A period is added to the time since boot, and the sum must not overflow. */
#define LONGEST_PERIOD_NS (INT64_MAX / 4)

#define MOST_JIFFIES 1000000

/* 0 if the count is out of range, or the kernel's HZ is not known. */
static int64_t period_ns(struct compilation *cx, const char *unit, int64_t count)
{
	int64_t scale = NANOSECONDS_PER_SECOND, hz;

	if (count <= 0)
		return 0;
	if (streq(unit, "hz"))
		return NANOSECONDS_PER_SECOND / count;
	if (streq(unit, "jiffies"))
		return count <= MOST_JIFFIES &&
				       parse_integer(kernel_option(cx, cx->kernel, "CONFIG_HZ"), 1,
						     scale, &hz) ?
			       count * scale / hz :
			       0;
	for (const char *letter = "smun"; *letter != unit[0]; letter++)
		scale /= 1000;
	return count <= LONGEST_PERIOD_NS / scale ? count * scale : 0;
}

static void resolve_timer(struct resolution *resolution)
{
	struct compilation *cx = resolution->cx;
	const struct component *unit = &resolution->point->components.items[1];
	const struct component *randomize = find_component(resolution->point, "randomize");
	int64_t count = unit->argument->number,
		spread = randomize ? randomize->argument->number : 0;
	struct site site = {
		.name = point_text(cx, resolution->point),
		.detail = "",
		.address = period_ns(cx, unit->name, count),
	};

	if (site.address < TL_SHORTEST_PERIOD_NS) {
		resolution->problem.message = "this timer's interval is out of range";
		resolution->problem.hint =
			streq(unit->name, "jiffies") ?
				"use from 1 to 1000000 jiffies; their length is read from the "
				"kernel's headers" :
				"use an interval from 100 microseconds (10000 Hz) to 70 years";
	} else if (spread < 0 || spread > count) {
		resolution->problem.message = "this timer's randomization is out of range";
		resolution->problem.hint = "use a number from 0 up to the interval";
	} else {
		site.object = (uint32_t)(((__int128)spread << TL_SPREAD_BITS) / count);
		PUSH(cx, resolution->sites, site);
	}
}

#define TIMER_FORMS(unit) "timer." unit "(N)", "timer." unit "(N).randomize(N)"

const struct provider timer_provider = {
	.runtime_name = "tl_provider_timer",
	.timing = RUNS_AT_HIT_OR_LATER,
	.forms = (const char *const[]){ TIMER_FORMS("s"), TIMER_FORMS("sec"), TIMER_FORMS("ms"),
					TIMER_FORMS("msec"), TIMER_FORMS("us"), TIMER_FORMS("usec"),
					TIMER_FORMS("ns"), TIMER_FORMS("nsec"),
					TIMER_FORMS("jiffies"), "timer.hz(N)", NULL },
	.resolve = resolve_timer,
};

static void resolve_profile(struct resolution *resolution)
{
	struct compilation *cx = resolution->cx;
	const struct component *rate = find_component(resolution->point, "hz");
	struct site site = { .name = point_text(cx, resolution->point),
			     .detail = "",
			     .address = rate ? period_ns(cx, "hz", rate->argument->number) :
					       period_ns(cx, "jiffies", 1) };

	if (!check_range(resolution, "hz", 1, NANOSECONDS_PER_SECOND / TL_SHORTEST_PERIOD_NS))
		return;
	if (site.address)
		PUSH(cx, resolution->sites, site);
	else
		resolution_fails(resolution,
				 "the kernel's headers do not give the rate of its tick",
				 "install them, or give a rate with timer.profile.freq.hz(N)");
}

const struct provider profile_provider = {
	.runtime_name = "tl_provider_profile",
	.timing = RUNS_AT_HIT,
	.in_programs = SOMETIMES_IN_PROGRAMS,
	.forms = (const char *const[]){ "timer.profile.tick", "timer.profile.freq.hz(N)", NULL },
	.resolve = resolve_profile,
};
