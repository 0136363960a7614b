/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Which processes get a breakpoint: those that are probed there, that can run the place, and that
 * it would not kill.
 */
#ifndef TAPLINE_KERNEL_UPROBES_PLANTING_H
#define TAPLINE_KERNEL_UPROBES_PLANTING_H

#include "runtime/kernel/uprobes/breakpoints.h"

/* Before any is armed. @names_pids: some sites are for one process, and not for its children. */
int tl_planting_init(bool names_pids);
/* After all are disarmed. Both are safe after a failed initialisation, and without one. */
void tl_planting_stop(void);
void tl_planting_deinit(void);

/* The kernel's upcall to a breakpoint's own uprobe, or else to a spare. */
bool tl_planting_filter(const struct tl_breakpoint *breakpoint, struct mm_struct *mm, bool is_own);
/* Whether @mm has it while it is armed. The caller has its mmap_lock, and an mmget() of its own. */
bool tl_planting_wants(const struct tl_breakpoint *breakpoint, struct mm_struct *mm);
/* Whether a process that has started since the last call may have inherited some. */
bool tl_planting_has_strays(void);

#endif
