/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Lets the module time uprobes on this machine, by running some: see runtime/abi/report_abi.h. */
#ifndef TAPLINE_STAGER_SESSION_CALIBRATION_LOOP_H
#define TAPLINE_STAGER_SESSION_CALIBRATION_LOOP_H

#include "common/base.h"

/* On failure, the script's report says that its times are unreliable. */
void run_calibration_loop(int control);

#endif
