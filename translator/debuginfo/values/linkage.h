/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Variables of a program whose places only the dynamic linker knows, and leaves in its slots. */
#ifndef TAPLINE_DEBUGINFO_VALUES_LINKAGE_H
#define TAPLINE_DEBUGINFO_VALUES_LINKAGE_H

#include "translator/debuginfo/values/location.h"

/* Like static_address(), but follows a library's global that its program has taken a copy of. */
const struct formula *variable_address(struct compilation *cx, const struct code_point *point,
				       uint64_t address);
/* Where the current thread's storage for the file starts, or NULL if that cannot be found. */
const struct formula *thread_storage(struct compilation *cx, const struct code_point *point);
/* The address that is @offset from the thread pointer. */
const struct formula *in_thread(struct compilation *cx, const struct formula *offset);
/*
 * Where a thread-local variable is in its file's storage, or if @is_from_thread, from the thread
 * pointer. False unless one variable has the name, and the linker has fixed that offset.
 */
bool find_thread_symbol(const struct compilation *cx, const struct image *image, const char *name,
			bool is_from_thread, int64_t *offset);

#endif
