/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Finds the tolls on this machine, by probing code that does nothing. It is done while the script's
 * own probes are armed, since each slows the kernel's search for the others.
 */
#ifndef TAPLINE_KERNEL_CLOCKS_CALIBRATION_H
#define TAPLINE_KERNEL_CLOCKS_CALIBRATION_H

#include "../tolls.h"

struct kprobe;

/* Session thread, before the begin probes. */
void tl_calibrate(void);

/* providers/kernel_calibration.c, which comes and goes with its family. The above calls this. */
void tl_calibrate_kernel_code(void);
/* Session thread, whenever it is woken. */
void tl_calibration_serve(void);
/* Safe without the others. */
void tl_calibration_deinit(void);

/* While arming, and before the first such probe: the script will use this mechanism. */
void tl_calibration_want(enum tl_mechanism mechanism);
/* The same for whatever a kprobe may become. */
void tl_calibration_want_kprobes(void);
/* In its handler. The kernel may optimise it at any time. */
enum tl_mechanism tl_mechanism_of_kprobe(const struct kprobe *kprobe);

#endif
