/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What reading memory at an untrusted address needs to know of the architecture. */
#ifndef TAPLINE_KERNEL_ARCH_MEMORY_H
#define TAPLINE_KERNEL_ARCH_MEMORY_H

#include "runtime/kernel/arch/select.h"

#include TL_ARCH_FILE(memory.h)

/* Whether a fault at @address takes no lock and is silent, as copy_from_kernel_nofault() needs. */
static __always_inline bool tl_arch_is_kernel_address(u64 address);

/* A quick test that is true of every kernel address that a device's registers could have. */
static __always_inline bool tl_arch_may_be_device(u64 address);

/* Whether a device is mapped there. @mm is NULL for the kernel. The caller has interrupts off. */
static inline bool tl_arch_is_device(struct mm_struct *mm, unsigned long address);

/* Copies from the current process in any context, without a lock or a page fault. */
static __always_inline bool tl_arch_read_user(void *to, u64 address, size_t size);

#endif
