// SPDX-License-Identifier: GPL-2.0-or-later
/* See kernel_address.h. */
#include "translator/providers/kernel_address.h"

/* It is exported, and moves with the rest of the kernel. */
#define ANCHOR_SYMBOL "_printk"

struct kernel_address kernel_address_of(struct compilation *cx, struct provider_state *state,
					struct image *image, uint64_t address)
{
	if (!state->kernel_build_id) {
		state->kernel_build_id = image->identity;
		state->kernel_anchor = image_address_of(cx, image, ANCHOR_SYMBOL);
	}
	return (struct kernel_address){ 0, (int64_t)(address - state->kernel_anchor) };
}
