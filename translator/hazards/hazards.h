/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Where a probe in the kernel's code is known to be safe. The kernel accepts many that crash it.
 * Its rule for perf and BPF is the start: the function that holds the address must be one that
 * ftrace can trace. untraced.h adds what else can be shown harmless, and hazard_rules.h and named.h
 * take out what is dangerous all the same.
 */
#ifndef TAPLINE_HAZARDS_HAZARDS_H
#define TAPLINE_HAZARDS_HAZARDS_H

#include "translator/debuginfo/elf/image.h"

enum hazard {
	HAZARD_NONE,
	HAZARD_UNPROVEN, /* ftrace cannot trace it, and nothing else shows it safe */
	HAZARD_STARTUP,
	HAZARD_TRAP_PATH,
	HAZARD_PATCHED,
	HAZARD_SHUTDOWN,
	HAZARD_CLOCK_LOCK, /* but not at its entry or return */
	HAZARD_TASK_SWITCH, /* only at its return */
	HAZARD_COUNT,
};

struct verdict {
	enum hazard hazard;
	bool is_traceable; /* the function that holds the address */
};

enum probe_position {
	POSITION_ENTRY,
	POSITION_RETURN,
	POSITION_BODY,
};

/* @image is the kernel or a module. */
struct verdict judge_address(struct compilation *cx, struct image *image, uint64_t address,
			     enum probe_position position);

/* What follows a function's name in a sentence, and what to do in place of probing it. */
struct problem describe_hazard(enum hazard hazard);

#endif
