/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Sites that count only on some paths through a function, as struct tl_path describes them.
 *
 * A site on a conditional jump can count for one outcome. And one site can leave a token that
 * another then takes, so that the second counts only after the first, in the same frame. That
 * picks out the way into an instruction that has no jump, and pairs the end of an inlined call with
 * its start. A token holds what @entry saves.
 */
#ifndef TAPLINE_KERNEL_FILTERS_PATHS_H
#define TAPLINE_KERNEL_FILTERS_PATHS_H

/* tl_paths_deinit() is safe without tl_paths_init(), once no probe is armed. */
int tl_paths_init(void);
void tl_paths_deinit(void);

/* The handler of a site with TL_SITE_ON_PATH. It runs the probe's handler if the path counts. */
void tl_run_on_path(struct tl_context *c);

#endif
