/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The semaphores of marks that the kernel cannot count. It knows a semaphore by its offset in the
 * file, but one in .bss has none, and lld and mold map the page of others twice. We find those by
 * their distance from the mark, and add 1 in each process that has its breakpoint.
 */
#ifndef TAPLINE_KERNEL_UPROBES_SEMAPHORES_H
#define TAPLINE_KERNEL_UPROBES_SEMAPHORES_H

#include "runtime/kernel/uprobes/breakpoints.h"

/* After tl_planting_init(), if any breakpoint has such a semaphore. */
int tl_semaphores_init(void);
/* After tl_planting_stop(). Lowers them all. Safe without the first. */
void tl_semaphores_deinit(void);

/* May sleep. After breakpoints have been armed or disarmed. */
void tl_semaphores_update(void);
/* In a function hook: the current process has mapped code of a probed file, by that system call. */
void tl_semaphores_note_code(const struct vm_area_struct *area, int call);

#endif
