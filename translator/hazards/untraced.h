/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Functions that ftrace cannot trace for a reason that has nothing to do with safety. */
#ifndef TAPLINE_HAZARDS_UNTRACED_H
#define TAPLINE_HAZARDS_UNTRACED_H

#include "translator/hazards/functions.h"

/* Each lifts HAZARD_UNPROVEN, and no other. */

/* The kernel's lib/, which is built without ftrace as a whole, to keep traces short. */
void admit_library(struct compilation *cx, struct image *image, function_list functions);

/* The functions of system calls, which only a task calls, with interrupts on. */
void admit_system_calls(struct compilation *cx, struct image *image, function_list functions);

/* A module's __exit functions, which the system call that unloads it runs. */
void admit_exit_code(struct image *image, function_list functions);

/*
 * Static functions that only safe ones call, and only directly: they run nowhere but where a probe
 * on the call would be safe. Most are declared inline, which in the kernel implies notrace. A
 * global one could be assembly that leaves the kernel's stack or mode.
 */
void admit_helpers(struct compilation *cx, struct image *image, function_list functions);

#endif
