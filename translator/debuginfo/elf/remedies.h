/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What to tell someone whose debuginfo is missing. */
#ifndef TAPLINE_DEBUGINFO_ELF_REMEDIES_H
#define TAPLINE_DEBUGINFO_ELF_REMEDIES_H

#include "translator/debuginfo/elf/image.h"

/* For an image without DWARF: says that @what, a plural, need it, and how to get it. */
struct problem missing_debuginfo(struct compilation *cx, struct image *image, const char *what);
/* "install the package ...", as this distribution names it. */
const char *kernel_debuginfo_remedy(struct compilation *cx);

#endif
