/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What is found by reading all of a kernel's code is kept in the cache. */
#ifndef TAPLINE_HAZARDS_FINDINGS_H
#define TAPLINE_HAZARDS_FINDINGS_H

#include "translator/debuginfo/elf/image.h"

typedef struct file_bytes image_reader(struct compilation *cx, struct image *image);

/* What @read gives for @image, now or in an earlier run. @kind tells one reader from another. */
struct file_bytes cached_findings(struct compilation *cx, struct image *image, const char *kind,
				  image_reader *read);

#endif
