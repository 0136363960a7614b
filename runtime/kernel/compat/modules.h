/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Finds a module's read-only data, whose description changed in Linux 6.4 with commit ac3b43283923
 * ("module: replace module_layout with module_memory").
 */
#ifndef TAPLINE_KERNEL_COMPAT_MODULES_H
#define TAPLINE_KERNEL_COMPAT_MODULES_H

#include <linux/module.h>

static inline const u8 *tl_module_constants(const struct module *module, size_t *size)
{
#ifdef for_each_mod_mem_type
	*size = module->mem[MOD_RODATA].size;
	return module->mem[MOD_RODATA].base;
#else
	*size = module->core_layout.ro_size - module->core_layout.text_size;
	return module->core_layout.base + module->core_layout.text_size;
#endif
}

#endif
