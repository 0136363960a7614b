/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The commands that mend what a machine lacks, on each distribution. */
#ifndef TAPLINE_DOCTOR_CURES_H
#define TAPLINE_DOCTOR_CURES_H

#include "translator/base/compilation.h"

enum cure {
	CURE_HEADERS,
	CURE_COMPILER,
	CURE_DEBUGINFO,
	CURE_STOCK_KERNEL,
	CURE_KEY,
	CURE_QEMU,
};

/* For this distribution; or for each, if it is not one that we know. */
void print_cure(struct compilation *cx, enum cure cure);

/* One that is the same everywhere. */
PRINTF_LIKE(1) void print_command(const char *format, ...);

#endif
