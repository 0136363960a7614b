/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Addresses in the kernel, in a form that holds wherever it and its modules have been loaded. */
#ifndef TAPLINE_PROVIDERS_KERNEL_ADDRESS_H
#define TAPLINE_PROVIDERS_KERNEL_ADDRESS_H

#include "translator/debuginfo/elf/image.h"
#include "translator/providers/provider.h"

/* What the runtime's tl_kernel_address() takes, and a site in the kernel's code holds. */
struct kernel_address {
	uint32_t object; /* see struct tl_object */
	int64_t offset;
};

/* @address is as @image was linked. These note in @state that the script needs @image's build. */
struct kernel_address kernel_address_of(struct compilation *cx, struct provider_state *state,
					struct image *image, uint64_t address);
/* The object that is there as long as @image is. */
uint32_t kernel_object_of(struct compilation *cx, struct provider_state *state,
			  struct image *image);

/* Like kernel_object_of(), for a module that is known from an index. */
uint32_t unopened_module_object(struct compilation *cx, struct provider_state *state,
				const char *name, const char *build_id);

#endif
