/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Lets the module time uprobes on this machine, by running some: see runtime/report_abi.h. */
#ifndef TAPLINE_RUNTIME_STAGER_COURSE_H
#define TAPLINE_RUNTIME_STAGER_COURSE_H

#include "common/base.h"

/* On failure, the script's report says that its times are unreliable. */
void run_course(int control);

#endif
