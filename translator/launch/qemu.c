// SPDX-License-Identifier: GPL-2.0-or-later
/* See qemu.h. */
#include "translator/launch/qemu.h"

#include <fcntl.h>
#include <x86intrin.h>

#include "common/file.h"
#include "translator/base/options.h"
#include "translator/base/process.h"
#include "translator/kernel/kernel.h"
#include "translator/launch/guest.h"
#include "translator/launch/share.h"

#define GUEST_MEMORY "2G"

/* Any trouble must reach the console, and an oops must end the machine. */
#define KERNEL_ARGUMENTS "console=ttyS0 loglevel=5 panic=-1 oops=panic"

/* An emulated processor has no speculation to guard against, and its clock cannot be checked. */
#define EMULATED_KERNEL_ARGUMENTS " mitigations=off tsc=reliable"

#define CLOCK_READINGS 16
#define CALIBRATION_MICROSECONDS 2000

/* Inside some virtual machines /dev/kvm opens, and guests then hang: the processor must agree. */
bool kvm_works(void)
{
	AUTO_FREE char *processor = read_file("/proc/cpuinfo", NULL);

	return !access("/dev/kvm", R_OK | W_OK) && processor &&
	       (strstr(processor, " vmx ") || strstr(processor, " svm "));
}

static void add_option(char ***words, const char *option, const char *value)
{
	add_word(words, "%s", option);
	add_word(words, "%s", value);
}

/* Returns whether it is emulated. */
static bool add_processor(const struct compilation *cx, char ***words)
{
	const struct vm_hardware *hardware = &cx->options->hardware;
	bool counts = cx->options->count_instructions, emulated = counts || !kvm_works();
	/* With a thread for each CPU, QEMU 7 breaks a guest that patches code while running it. */
	const char *emulator = hardware->has_parallel_cpus ? "tcg,thread=multi" :
							     "tcg,thread=single";
	/* A plain one is quick to emulate. Without rdrand, programs would wait for entropy. */
	const char *processor = hardware->processor ?: "Nehalem,+rdrand";
	const char *cpus = hardware->cpus ?: counts ? "1" : "2";

	add_option(words, "-accel", emulated ? emulator : "kvm");
	add_option(words, "-cpu", emulated ? processor : "host");
	add_word(words, "-smp");
	add_word(words, "%s,maxcpus=%s", cpus, hardware->possible_cpus ?: cpus);
	if (hardware->can_sleep)
		add_option(words, "-global", "ICH9-LPC.disable_s3=0");
	if (counts)
		add_option(words, "-icount", "shift=0");
	return emulated;
}

static void add_devices(struct compilation *cx, const struct qemu_files *files, char ***words)
{
	/* virtiofsd works in the guest's memory. */
	add_option(words, "-m", GUEST_MEMORY);
	add_option(words, "-object", "memory-backend-memfd,id=memory,share=on,size=" GUEST_MEMORY);
	add_option(words, "-machine", "q35,memory-backend=memory");
	add_option(words, "-chardev", arena_printf(cx, "socket,id=share,fd=%d", files->share));
	add_option(words, "-device", "vhost-user-fs-pci,chardev=share,tag=" GUEST_SHARE_TAG);
	add_option(words, "-chardev", arena_printf(cx, "socket,id=port,fd=%d", files->port));
	add_option(words, "-device", "virtio-serial-pci,max_ports=2");
	add_option(words, "-device", "virtserialport,chardev=port,name=" GUEST_PORT_NAME);
	add_option(words, "-serial", arena_printf(cx, "file:/dev/fd/%d", files->console));
	add_option(words, "-display", "none");
	add_option(words, "-nic", "none");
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
 * An emulated processor reads this machine's cycle counter. A kernel that times that itself can be
 * out tenfold if the machine is busy, and all its clocks with it.
 */
static const char *kernel_arguments(struct compilation *cx, bool emulated)
{
	if (!emulated)
		return KERNEL_ARGUMENTS;
	if (cx->options->count_instructions)
		return KERNEL_ARGUMENTS EMULATED_KERNEL_ARGUMENTS;
	return arena_printf(cx, KERNEL_ARGUMENTS EMULATED_KERNEL_ARGUMENTS " tsc_early_khz=%.0f",
			    cycle_counter_khz());
}

static const char *all_kernel_arguments(struct compilation *cx, bool emulated)
{
	const char *all = kernel_arguments(cx, emulated);

	for (char **word = cx->options->hardware.kernel_arguments; word && *word; word++)
		all = arena_printf(cx, "%s %s", all, *word);
	return all;
}

static char **qemu_command(struct compilation *cx, const struct qemu_files *files)
{
	char **words = NULL;
	bool emulated;

	add_word(&words, QEMU_PROGRAM);
	add_word(&words, "-nodefaults");
	add_word(&words, "-no-user-config");
	add_word(&words, "-no-reboot");
	emulated = add_processor(cx, &words);
	add_devices(cx, files, &words);
	add_option(&words, "-kernel", cx->kernel->boot_image);
	add_option(&words, "-initrd", arena_printf(cx, "/dev/fd/%d", files->initramfs));
	add_option(&words, "-append", all_kernel_arguments(cx, emulated));
	return words;
}

pid_t qemu_start(struct compilation *cx, const struct qemu_files *files)
{
	const int inherited[] = { files->initramfs, files->console, files->share, files->port };
	AUTO_WORDS char **words = qemu_command(cx, files);
	pid_t pid;

	show_command(cx, words);
	pid = fork_helper(files->log);
	if (pid)
		return pid;
	for (size_t i = 0; i < ARRAY_SIZE(inherited); i++)
		fcntl(inherited[i], F_SETFD, 0);
	execvp(words[0], words);
	report_error("cannot run %s: %m", words[0]);
	_exit(EXIT_FAILURE);
}
