/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The modules that are installed for a kernel. */
#ifndef TAPLINE_KERNEL_KERNEL_MODULES_H
#define TAPLINE_KERNEL_KERNEL_MODULES_H

#include "translator/kernel/kernel.h"

struct installed_module {
	const char *name; /* as the kernel spells it */
	const char *path;
};

typedef VECTOR(struct installed_module) module_list;

/* To the kernel, '-' and '_' in a module's name are one. Also drops a path and a file's ending. */
const char *module_name_of(struct compilation *cx, const char *text);
/*
 * Those whose names match @pattern, in order of name. An update hides the module that it replaces.
 */
module_list find_modules(struct compilation *cx, const char *pattern);
/* @name is no pattern, whatever its characters. NULL if there is no such module. */
const char *installed_module_path(struct compilation *cx, const char *name);
bool module_is_built_in(struct compilation *cx, const char *name);

#endif
