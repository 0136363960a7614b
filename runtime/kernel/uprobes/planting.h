/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Which processes get a breakpoint: those that are probed there, that can run the place, and that
 * it would not kill.
 */
#ifndef TAPLINE_KERNEL_UPROBES_PLANTING_H
#define TAPLINE_KERNEL_UPROBES_PLANTING_H

#include "runtime/kernel/uprobes/breakpoints.h"

/*
 * Call this before any breakpoint is armed. @names_pids says that some sites are for one process,
 * and not for its children.
 */
int tl_planting_init(bool names_pids);
/*
 * Call these after all are disarmed. Both are safe after a failed initialisation, or without one.
 */
void tl_planting_stop(void);
void tl_planting_deinit(void);

/* This is the filter of a breakpoint's own uprobe if @is_own, and otherwise of a transient one. */
bool tl_planting_filter(const struct tl_breakpoint *breakpoint, struct mm_struct *mm, bool is_own);
/*
 * Whether @mm has the breakpoint while it is armed. The caller has the mmap_lock, and an mmget() of
 * its own.
 */
bool tl_planting_wants(const struct tl_breakpoint *breakpoint, struct mm_struct *mm);
/* Whether a process that has started since the last call may have inherited breakpoints. */
bool tl_planting_has_strays(void);

#endif
