/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Pass 5: running a module, here or in a virtual machine. */
#ifndef TAPLINE_LAUNCH_LAUNCH_H
#define TAPLINE_LAUNCH_LAUNCH_H

#include "translator/base/compilation.h"

/* Reports, before any long work, what would stop the run. */
bool launch_check(struct compilation *cx);

/* Returns the exit status. A run on this machine replaces the process with the stager. */
int launch_module(struct compilation *cx, const char *module);

#endif
