/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the stager needs to know of the processor. Each architecture has one file in this folder. */
#ifndef TAPLINE_STAGER_ARCH_ARCH_H
#define TAPLINE_STAGER_ARCH_ARCH_H

#include "common/arch/arch.h"
#include "runtime/abi/abi.h"

struct stager_arch {
	const struct arch *code; /* of the programs that can be probed */
	const char *dynamic_linker; /* the usual one's path */
	/*
	 * Another tracer's return probe makes a process use this system call, or -1 if none does.
	 */
	int uretprobe_call;
};

extern const struct stager_arch stager_arch;

/* Runs one instruction of each enum tl_user_instruction, and little else, @count times. */
void arch_calibration_loop(unsigned int count);

/* Returns the addresses of those instructions. */
struct tl_calibration_loop arch_calibration_addresses(void);

#endif
