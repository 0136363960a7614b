/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * All that generated C may use. Nothing here includes a kernel header, which is what lets a
 * script compile in a few tens of milliseconds.
 */
#ifndef TAPLINE_SCRIPT_H
#define TAPLINE_SCRIPT_H

#include "budget.h"
#include "clocks/clocks.h"
#include "context.h"
#include "foreign.h"
#include "gates.h"
#include "guru.h"
#include "lines.h"
#include "lock.h"
#include "machine.h"
#include "map.h"
#include "match.h"
#include "output.h"
#include "primitives.h"
#include "program.h"
#include "reports/cells.h"
#include "stacks.h"
#include "stat.h"
#include "surroundings.h"
#include "syscalls/syscalls.h"
#include "text.h"
#include "timing.h"
#include "user/stacks.h"
#include "variables.h"
#include "walk.h"

#endif
