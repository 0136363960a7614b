/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The life of the script's globals. */
#ifndef TAPLINE_GLOBALS_H
#define TAPLINE_GLOBALS_H

#include "program.h"

/* Before the session. A string is cut to the longest. */
int tl_globals_set(const struct tl_setting __user *settings, u32 count);

/* Needs the contexts. Returns the largest block that the arrays may ask of the pool. */
size_t tl_globals_init(void);

/* Adds one shard's number or statistic to another's. */
void tl_merge_value(const struct tl_global *global, s64 *to, const s64 *from);

#endif
