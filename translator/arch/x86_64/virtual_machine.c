// SPDX-License-Identifier: GPL-2.0-or-later
/* The PC that QEMU makes for an x86-64 guest. */
#include <x86intrin.h>

#include "common/file.h"
#include "translator/arch/x86_64/x86_64.h"
#include "translator/base/options.h"

#define CLOCK_READINGS 16
#define CALIBRATION_MICROSECONDS 2000

/* Inside some virtual machines /dev/kvm opens without either flag, and guests then hang. */
static bool has_hypervisor(void)
{
	AUTO_FREE char *processor = read_file("/proc/cpuinfo", NULL);

	return processor && (strstr(processor, " vmx ") || strstr(processor, " svm "));
}

struct clock_reading {
	double seconds;
	uint64_t cycles;
};

/* The quickest of several, which nothing has interrupted. */
static struct clock_reading read_clocks(void)
{
	struct clock_reading best = { 0 };
	uint64_t shortest = UINT64_MAX;

	for (int i = 0; i < CLOCK_READINGS; i++) {
		uint64_t before = __rdtsc();
		double seconds = monotonic_seconds();
		uint64_t taken = __rdtsc() - before;

		if (taken < shortest) {
			shortest = taken;
			best = (struct clock_reading){ seconds, before + taken / 2 };
		}
	}
	return best;
}

static double cycle_counter_khz(void)
{
	struct clock_reading first = read_clocks(), last;

	usleep(CALIBRATION_MICROSECONDS);
	last = read_clocks();
	return (double)(last.cycles - first.cycles) / (last.seconds - first.seconds) / 1000;
}

/*
 * An emulated processor reads this machine's cycle counter. A guest can neither check that nor time
 * it: on a busy machine it can be out tenfold, and all its clocks with it.
 */
static const char *emulated_kernel_arguments(struct compilation *cx)
{
	if (cx->options->count_instructions)
		return "tsc=reliable";
	return arena_printf(cx, "tsc=reliable tsc_early_khz=%.0f", cycle_counter_khz());
}

const struct virtual_machine x86_virtual_machine = {
	.program = "qemu-system-x86_64",
	.board = "q35",
	/* A plain one is quick to emulate. Without rdrand, programs would wait for entropy. */
	.emulated_processor = "Nehalem,+rdrand",
	.sleep_property = "ICH9-LPC.disable_s3=0",
	.console = "ttyS0",
	.has_hypervisor = has_hypervisor,
	.emulated_kernel_arguments = emulated_kernel_arguments,
};
