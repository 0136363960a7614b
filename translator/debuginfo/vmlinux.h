/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The debuginfo of the kernel that a script is for. */
#ifndef TAPLINE_DEBUGINFO_VMLINUX_H
#define TAPLINE_DEBUGINFO_VMLINUX_H

#include "translator/debuginfo/image.h"

/* NULL, with @problem set, if it is missing or belongs to another build. */
struct image *vmlinux_open(struct compilation *cx, struct problem *problem);

#endif
