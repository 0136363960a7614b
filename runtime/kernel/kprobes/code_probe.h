/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The kprobe or kretprobe at one place in the kernel's code. */
#ifndef TAPLINE_KERNEL_KPROBES_CODE_PROBE_H
#define TAPLINE_KERNEL_KPROBES_CODE_PROBE_H

#include <linux/kprobes.h>

#include "runtime/kernel/base/program.h"

struct tl_code_probe {
	struct kretprobe retprobe; /* a plain kprobe uses only its kp */
	const struct tl_site *const *entries;
	const struct tl_site *const *returns;
	const struct tl_site *lone_entry, *lone_return; /* from tl_lone_site() */
	struct kprobe *lender; /* the kretprobe whose pool it borrows, or NULL */
	bool has_filtered_return, saves_values;
	/* These are the kernel's counts, as they were last collected. */
	u32 return_misses;
	unsigned long nested_misses;
};

static __always_inline struct tl_code_probe *tl_code_probe_of(const struct kprobe *kprobe)
{
	return container_of(kprobe, struct tl_code_probe, retprobe.kp);
}

#endif
