/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Code in vmlinux where a probe can crash the machine, and the kernel would accept one all the
 * same. Its blacklist has gaps, and ftrace pays it no heed.
 */
#ifndef TAPLINE_PROVIDERS_FRAGILE_H
#define TAPLINE_PROVIDERS_FRAGILE_H

#include "translator/debuginfo/search.h"

bool is_fragile(struct compilation *cx, struct image *image, const struct code_place *place);

/* Whether only a probe on its return would crash. */
bool has_fragile_return(const struct image *image, const struct code_place *place);

/*
 * Whether the NMIs of the lockup watchdog or of perf call it, and a probe on it takes a breakpoint.
 * The kernel dies if that is hit while it steps over another, which was hit in a kprobe's handler.
 */
bool is_run_by_nmis(const struct image *image, const struct code_place *place);

#endif
