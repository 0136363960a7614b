/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Keeps track of where the objects of tl_program are, as modules come and go, and has the providers
 * attach to each while it is there.
 */
#ifndef TAPLINE_KERNEL_ATTACH_OBJECTS_H
#define TAPLINE_KERNEL_ATTACH_OBJECTS_H

#include <linux/compiler.h>

#include "runtime/kernel/base/program.h"

#define TL_ABSENT (~0UL)

/* Attaches what is there now. Deinitialising is safe after a failure, and without this call. */
int tl_objects_init(void);
/* Detaches everything for good. Addresses are still kept up to date. */
void tl_objects_detach(void);
void tl_objects_deinit(void);

/*
 * This lock is held around a provider's attach() and detach(). Whatever else touches their state
 * takes it too.
 */
void tl_objects_lock(void);
void tl_objects_unlock(void);

/* Returns 0 if the kernel lacks the symbol or the script was not given it. Any context will do. */
unsigned long tl_kernel_symbol(enum tl_kernel_symbol_name name);

/*
 * Returns the address of the object's anchor, or of its struct module if it has no anchor. The
 * result is TL_ABSENT if it is not loaded. Any context will do.
 */
static __always_inline unsigned long tl_object_base(u32 object)
{
	return READ_ONCE(tl_program.object_bases[object]);
}

/* Returns the address of a site that has TL_SITE_IN_KERNEL. */
static inline unsigned long tl_site_address(const struct tl_site *site)
{
	return tl_object_base(site->object) + site->address;
}

#endif
