/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Measures the overheads of ftrace, kprobes and kretprobes, as clocks/calibration.h describes. */
#ifndef TAPLINE_KERNEL_KPROBES_CALIBRATION_H
#define TAPLINE_KERNEL_KPROBES_CALIBRATION_H

#include <linux/kprobes.h>

#include "runtime/kernel/core/overhead.h"

/* Says that the script will use @mechanism. Call it while arming, before the first such probe. */
void tl_calibration_want(enum tl_mechanism mechanism);
/* Does so for every mechanism that the kernel may choose for a kprobe. */
void tl_calibration_want_kprobes(void);

/* These two run in the session thread: before the begin probes, and whenever it is woken. */
void tl_calibrate_kernel_code(void);
void tl_calibration_serve(void);
/* Removes the probes that were measured. It is safe to call without the others. */
void tl_calibration_deinit(void);

/* A kprobe's handler calls this at each hit, since the kernel may optimise it at any time. */
enum tl_mechanism tl_mechanism_of_kprobe(const struct kprobe *kprobe);

#endif
