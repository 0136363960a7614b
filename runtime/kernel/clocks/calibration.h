/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Finds the overheads on this machine, by probing code that does nothing. It is done while the
 * script's own probes are armed, since each slows the kernel's search for the others.
 */
#ifndef TAPLINE_KERNEL_CLOCKS_CALIBRATION_H
#define TAPLINE_KERNEL_CLOCKS_CALIBRATION_H

#include "runtime/kernel/core/overhead.h"

/* Runs in the session thread before the begin probes, and calls each provider's calibrate(). */
void tl_calibrate(void);

#endif
