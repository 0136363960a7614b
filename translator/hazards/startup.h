/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What a CPU runs when it comes online or wakes from sleep, until it has loaded its table of traps.
 * A breakpoint there resets the machine, and so does a handler that reads a bad address. Some of
 * it is traceable, and some is in lib/.
 */
#ifndef TAPLINE_HAZARDS_STARTUP_H
#define TAPLINE_HAZARDS_STARTUP_H

#include "translator/hazards/functions.h"

/* Gives those functions HAZARD_STARTUP. */
void mark_startup_code(struct compilation *cx, struct image *image, function_list functions);

#endif
