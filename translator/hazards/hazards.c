// SPDX-License-Identifier: GPL-2.0-or-later
/* Gives each function a verdict. An image is judged whole, and the kernel's verdicts are cached. */
#include "translator/hazards/hazards.h"

#include "translator/hazards/findings.h"
#include "translator/hazards/hazard_rules.h"
#include "translator/hazards/named.h"
#include "translator/hazards/untraced.h"

/* Holds up to the start of the next. */
struct judged_range {
	uint64_t start;
	uint32_t hazard, is_traceable;
};

struct problem describe_hazard(enum hazard hazard)
{
	static const struct problem descriptions[HAZARD_COUNT] = {
		[HAZARD_UNPROVEN] = { "is code that the kernel keeps from ftrace and perf",
				      "probe a caller or a tracepoint" },
		[HAZARD_STARTUP] = { "runs while a CPU cannot take traps, as when it comes online "
				     "or "
				     "wakes",
				     "probe a caller, or the tracepoints cpuhp:* and "
				     "power:suspend_resume" },
		[HAZARD_TRAP_PATH] = { "runs on the way into or out of a probe",
				       "probe a caller or a tracepoint" },
		[HAZARD_PATCHED] = { "is a trampoline, which the kernel copies or patches",
				     "probe a C function near it" },
		[HAZARD_SHUTDOWN] = { "runs as a CPU goes offline or the machine sleeps, and can "
				      "be "
				      "cut off",
				      "probe a caller, or the tracepoints cpuhp:* and "
				      "power:suspend_resume" },
		[HAZARD_CLOCK_LOCK] = { "holds a lock that reading the time takes",
					"probe its entry or its return" },
		[HAZARD_TASK_SWITCH] = { "returns in another task than called it",
					 "probe scheduler.cpu_on, which comes just after it" },
	};

	return descriptions[hazard];
}

static function_list judge_functions(struct compilation *cx, struct image *image)
{
	function_list functions = list_functions(cx, image);

	if (image->module_name) {
		admit_exit_code(image, functions);
	} else {
		admit_library(cx, image, functions);
		admit_system_calls(cx, image, functions);
		cx->backend->hazards->mark_startup_code(cx, image, functions);
		mark_named_hazards(cx, functions);
	}
	admit_helpers(cx, image, functions);
	judge_fragments(cx, functions);
	return functions;
}

/* Only padding and assembly lie between functions, and neither is proven. */
static struct file_bytes judge_image(struct compilation *cx, struct image *image)
{
	function_list functions = judge_functions(cx, image);
	VECTOR(struct judged_range) ranges = { 0 };

	RESERVE(cx, ranges, 2 * functions.count);
	FOR_EACH(function, functions) {
		if (ranges.count && ranges.items[ranges.count - 1].start == function.start)
			ranges.count--;
		PUSH(cx, ranges,
		     ((struct judged_range){ function.start, function.verdict.hazard,
					     function.verdict.is_traceable }));
		PUSH(cx, ranges,
		     ((struct judged_range){ .start = function.end, .hazard = HAZARD_UNPROVEN }));
	}
	return (struct file_bytes){ ranges.items, ranges.count * sizeof(*ranges.items) };
}

static int compare_with_range(const void *key, const void *item)
{
	const struct judged_range *range = item;
	uint64_t address = *(const uint64_t *)key;

	return address < range[0].start ? -1 : address >= range[1].start;
}

struct verdict judge_address(struct compilation *cx, struct image *image, uint64_t address,
			     enum probe_position position)
{
	const struct judged_range *range = NULL;
	enum hazard hazard;

	if (!image->verdicts.data)
		image->verdicts = cached_findings(cx, image, "hazards", judge_image);
	if (image->verdicts.size >= sizeof(*range))
		range = bsearch(&address, image->verdicts.data,
				image->verdicts.size / sizeof(*range) - 1, sizeof(*range),
				compare_with_range);
	if (!range || range->hazard >= HAZARD_COUNT)
		return (struct verdict){ .hazard = HAZARD_UNPROVEN };
	hazard = range->hazard;
	if ((hazard == HAZARD_CLOCK_LOCK && position != POSITION_BODY) ||
	    (hazard == HAZARD_TASK_SWITCH && position != POSITION_RETURN))
		hazard = range->is_traceable ? HAZARD_NONE : HAZARD_UNPROVEN;
	return (struct verdict){ hazard, range->is_traceable };
}
