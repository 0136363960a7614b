/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * An optimised kprobe is a jump over five bytes, so no other jump may land inside those. The kernel
 * looks for such jumps only in the probe's own symbol, and only as they are at that moment. It
 * misses those between a function and its .cold fragment, and the jump labels that are switched
 * off.
 */
#ifndef TAPLINE_HAZARDS_LANDINGS_H
#define TAPLINE_HAZARDS_LANDINGS_H

#include "translator/debuginfo/elf/image.h"

/* @image is the kernel or a module. True of all of a fragment, whose speed does not matter. */
bool may_have_hidden_landing(struct compilation *cx, struct image *image, uint64_t address);

#endif
