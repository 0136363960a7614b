/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Distributions compress their debug files, and libdw takes a second for each 200 MB of them. */
#ifndef TAPLINE_DEBUGINFO_INFLATE_H
#define TAPLINE_DEBUGINFO_INFLATE_H

#include <gelf.h>

#include "translator/base/compilation.h"

/*
 * Decompresses the large debug sections of @elf side by side, before libdw opens them. They last
 * as long as the compilation. What is damaged, or is not zlib's, is left to libdw.
 */
void inflate_debug_sections(struct compilation *cx, Elf *elf);

#endif
