/* SPDX-License-Identifier: GPL-2.0-or-later */
/* -t: the cycles that each site's handler takes, with the wait for its locks. */
#ifndef TAPLINE_KERNEL_BUILTINS_TIMING_H
#define TAPLINE_KERNEL_BUILTINS_TIMING_H

#include "runtime/kernel/core/context.h"

u64 tl_cycles(void);

/* Ends a handler that started at the cycle @start. */
void tl_note_cycles(struct tl_context *c, u64 start);

#ifndef TL_HEADERLESS
/* Returns the size of each context's c->timings. */
size_t tl_timing_bytes(void);

/* The session thread calls this once no probe runs. */
void tl_timing_report(void);
#endif

#endif
