/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A kernel without its debuginfo still has its code, its data, kallsyms and mostly BTF. */
#ifndef TAPLINE_DEBUGINFO_ELF_STRIPPED_KERNEL_H
#define TAPLINE_DEBUGINFO_ELF_STRIPPED_KERNEL_H

#include "translator/debuginfo/elf/image.h"

/* From the file that the kernel boots from, or else from the running kernel. NULL on failure. */
struct image *stripped_kernel_open(struct compilation *cx, struct problem *problem);

#endif
