/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What @entry saves from a call for its return. The family keeps a block for each call under way,
 * in which every site that saves anything has a part. A part starts with a word that is set once
 * the rest is complete; if it is not, the site's return handler does not run.
 */
#ifndef TAPLINE_KERNEL_ATTACH_SAVED_H
#define TAPLINE_KERNEL_ATTACH_SAVED_H

#include "runtime/kernel/core/hit.h"

/*
 * Returns the size of the block for a NULL-terminated list of return sites. The block must be
 * aligned to eight bytes.
 */
size_t tl_saved_size(const struct tl_site *const *returns);

/*
 * These are like tl_hit_with(), at the call and at its return. tl_hit_entry() is needed only if the
 * block's size is above 0.
 */
void tl_hit_entry(const struct tl_site *const *returns, struct pt_regs *regs, s64 *arguments,
		  char *block);
void tl_hit_return(const struct tl_site *const *returns, struct pt_regs *regs, s64 *arguments,
		   char *block);

#endif
