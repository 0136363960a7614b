/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The semaphores of marks that the kernel cannot count. It knows a semaphore by its offset in the
 * file, but one in .bss has none, and lld and mold map the page of others twice. We find those by
 * their distance from the mark, and add 1 in each process that has its breakpoint.
 */
#ifndef TAPLINE_KERNEL_UPROBES_SEMAPHORES_H
#define TAPLINE_KERNEL_UPROBES_SEMAPHORES_H

#include "runtime/kernel/uprobes/breakpoints.h"

/* Call this after tl_planting_init(), if any breakpoint has such a semaphore. */
int tl_semaphores_init(void);
/* Lowers all the semaphores. Call it after tl_planting_stop(). It is safe without the init. */
void tl_semaphores_deinit(void);

/* Call this after breakpoints have been armed or disarmed. It may sleep. */
void tl_semaphores_update(void);
/* Tells, from a function hook, that the system call @call has mapped code of a probed file. */
void tl_semaphores_note_code(const struct vm_area_struct *vma, int call);

#endif
