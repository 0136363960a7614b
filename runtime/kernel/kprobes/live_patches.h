/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A live patch turns a function's calls aside just after its entry. Probes on the entry and the
 * return still fire, but the rest of the old code never runs again.
 */
#ifndef TAPLINE_KERNEL_KPROBES_LIVE_PATCHES_H
#define TAPLINE_KERNEL_KPROBES_LIVE_PATCHES_H

#include <linux/types.h>

/* Whether @address is in a function that a patch has replaced. This needs process context. */
bool tl_is_live_patched(unsigned long address);

/* Sets the flag and wakes the session thread, as a patch comes or goes. Any context will do. */
void tl_live_patches_note_change(void);
extern bool tl_live_patches_have_changed;

#endif
