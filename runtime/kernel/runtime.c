// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The runtime is compiled as one unit. Parsing the kernel's headers takes far longer than compiling
 * any of these files, and a user's first run waits for it.
 */
#include <linux/module.h>

#include "../format/histogram.c"
#include "../format/printf.c"
#include "../regex/search.c"
#include "control.c"
#include "foreign.c"
#include "gates.c"
#include "globals.c"
#include "lock.c"
#include "match.c"
#include "memory.c"
#include "output.c"
#include "pool.c"
#include "primitives.c"
#include "providers/ftrace.c"
#include "providers/kernel_code.c"
#include "providers/lifecycle.c"
#include "providers/places.c"
#include "providers/timer.c"
#include "providers/tracepoint.c"
#include "providers/user_code.c"
#include "registers.c"
#include "runner.c"
#include "saved.c"
#include "session.c"
#include "stat.c"
#include "table.c"
#include "target.c"
#include "text.c"
#include "thread.c"
#include "timing.c"
#include "transport.c"
#include "walk.c"
