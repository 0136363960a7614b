/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where else a function is that a point has looked for in the wrong part of the kernel. */
#ifndef TAPLINE_PROVIDERS_KERNEL_HINTS_H
#define TAPLINE_PROVIDERS_KERNEL_HINTS_H

#include "translator/debuginfo/elf/image.h"
#include "translator/providers/provider.h"

/*
 * For a point that has no site in @image. Improves the hint, if the function's name is the cause.
 */
void point_elsewhere(struct resolution *resolution, struct image *image);

#endif
