// SPDX-License-Identifier: GPL-2.0-or-later
/* Reduces samples to overheads, and has the primitives that describe those. */
#include <linux/sort.h>

#include "runtime/kernel/access/quoting.h"
#include "runtime/kernel/arch/cpu.h"
#include "runtime/kernel/clocks/samples.h"
#include "runtime/kernel/core/primitives.h"

/* Instructions of one class, and tables of probes of different sizes, differ by about this much. */
#define OVERHEAD_PARTS_PER_UNCERTAINTY 16
/* If the first and last deciles differ by more than this part of an overhead, it is no constant. */
#define OVERHEAD_PARTS_PER_WIDE_SCATTER 8
/* An emulator can be steady in a loop and not elsewhere, so only its exact clock is trusted. */
#define OVERHEAD_PARTS_PER_EMULATED_SCATTER 64

static bool is_emulated;

void tl_samples_add(struct tl_samples *samples, s64 entering, s64 leaving)
{
	if (samples->count == TL_SAMPLES)
		return;
	entering = clamp_t(s64, entering, 0, S32_MAX / 2);
	leaving = clamp_t(s64, leaving, 0, S32_MAX / 2);
	samples->entering[samples->count] = entering;
	samples->leaving[samples->count] = leaving;
	samples->sums[samples->count++] = entering + leaving;
}

static int compare_samples(const void *a, const void *b)
{
	return *(const s32 *)a - *(const s32 *)b;
}

s32 tl_median(s32 *values, u32 count)
{
	sort(values, count, sizeof(*values), compare_samples, NULL);
	return values[count / 2];
}

void tl_samples_settle(struct tl_samples *samples, enum tl_mechanism mechanism)
{
	u32 count = samples->count, decile = count / 10;
	struct tl_overhead overhead;
	s32 sum;

	if (!count)
		return;
	sum = tl_median(samples->sums, count);
	overhead.entering = tl_median(samples->entering, count);
	overhead.leaving = tl_median(samples->leaving, count);
	overhead.scatter = samples->sums[count - 1 - decile] - samples->sums[decile];
	overhead.uncertainty = overhead.scatter / 2 + sum / OVERHEAD_PARTS_PER_UNCERTAINTY;
	is_emulated = tl_arch_is_emulator();
	tl_overheads[mechanism] = overhead;
	samples->count = 0;
}

struct tl_string tl_mechanism_name(struct tl_context *c, char *buffer, s64 mechanism)
{
	static const char *const names[TL_MECHANISMS] = {
		[TL_BY_TRACEPOINT] = "tracepoint",
		[TL_BY_INTERRUPT] = "timer interrupt",
		[TL_BY_FTRACE] = "ftrace",
		[TL_BY_FTRACE_WITH_REGISTERS] = "ftrace with registers",
		[TL_BY_RETPROBE_ENTRY] = "kretprobe entry",
		[TL_BY_RETPROBE_RETURN] = "kretprobe return",
		[TL_BY_KPROBE_STEPPED] = "kprobe, stepped",
		[TL_BY_KPROBE_EMULATED] = "kprobe, emulated",
		[TL_BY_KPROBE_OPTIMISED] = "kprobe, optimised",
		[TL_BY_UPROBE] = TL_USER_INSTRUCTION_NAMES,
		[TL_BY_FIRST_STEP] = "uprobe, a process's first step",
	};
	struct tl_sink sink = tl_string_sink(buffer);

	tl_sink_text(&sink, (u64)mechanism < TL_MECHANISMS ? names[mechanism] : "");
	return tl_sink_string(buffer, &sink);
}

/* An overhead of 0 means that the mechanism could not be timed. */
static bool is_unreliable(const struct tl_overhead *overhead)
{
	u32 cost = overhead->entering + overhead->leaving;

	return !cost ||
	       overhead->scatter > cost / (is_emulated ? OVERHEAD_PARTS_PER_EMULATED_SCATTER :
							 OVERHEAD_PARTS_PER_WIDE_SCATTER);
}

s64 tl_overhead_fact(struct tl_context *c, s64 mechanism, s64 fact)
{
	const struct tl_overhead *overhead;

	if ((u64)mechanism >= TL_MECHANISMS)
		return 0;
	overhead = &tl_overheads[mechanism];
	switch (fact) {
	case TL_OVERHEAD_HITS:
		return tl_mechanism_hits(mechanism);
	case TL_OVERHEAD_COST:
		return overhead->entering + overhead->leaving;
	case TL_OVERHEAD_UNCERTAINTY:
		return overhead->uncertainty;
	default:
		return is_unreliable(overhead);
	}
}
