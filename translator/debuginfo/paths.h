/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where a function's own jumps can lead. Addresses are the image's. */
#ifndef TAPLINE_DEBUGINFO_PATHS_H
#define TAPLINE_DEBUGINFO_PATHS_H

#include "translator/debuginfo/image.h"

/*
 * Whether the code at @from can go on to @to, by at least one instruction, and through none for
 * which @is_barred. Jumps through a table are not followed, and a long search gives up.
 */
bool code_leads_to(struct image *image, uint64_t from, uint64_t to,
		   bool (*is_barred)(void *data, uint64_t address), void *data);

#endif
