// SPDX-License-Identifier: GPL-2.0-or-later
/* The part of the runtime that deals with programs. runtime.c says why it is one unit. */
#include "breakpoints.c"
#include "calls.c"
#include "course.c"
#include "files.c"
#include "follow.c"
#include "lookup.c"
#include "spaces.c"
#include "stacks.c"
#include "unwinder.c"
