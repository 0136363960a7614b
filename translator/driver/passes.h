/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The passes that make a module of a script, in order. */
#ifndef TAPLINE_DRIVER_PASSES_H
#define TAPLINE_DRIVER_PASSES_H

#include "translator/base/compilation.h"
#include "translator/base/options.h"

/*
 * For cx->kernel. Goes as far as -p allows, and then prints what it has. If the script is to run,
 * *@module is the module's path. Reports failure.
 */
bool translate(struct compilation *cx, const char **module);

/* Under -v, says how long a pass has taken since @start, which is from monotonic_seconds(). */
void report_pass(const struct compilation *cx, enum pass pass, double start);

#endif
