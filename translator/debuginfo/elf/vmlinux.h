/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The kernel that a script is for, as an image. Both give NULL, with @problem set, on failure. */
#ifndef TAPLINE_DEBUGINFO_ELF_VMLINUX_H
#define TAPLINE_DEBUGINFO_ELF_VMLINUX_H

#include "translator/debuginfo/elf/image.h"

/* With its DWARF if that is on this machine, and else with what stripped_kernel.h says. */
struct image *vmlinux_open(struct compilation *cx, struct problem *problem);
/* Like vmlinux_open(), but asks debuginfod for missing DWARF. */
struct image *vmlinux_open_for_code(struct compilation *cx, struct problem *problem);

#endif
