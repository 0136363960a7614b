/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Loads a module, and sees that it is unloaded however the stager ends. */
#ifndef TAPLINE_STAGER_MODULE_LOADER_H
#define TAPLINE_STAGER_MODULE_LOADER_H

#include <sys/types.h>

#include "common/module.h"

struct loaded_module {
	char name[MODULE_NAME_MAX + 1];
	int control;
	int watchdog_pipe;
	pid_t watchdog;
};

/* Also opens the control file, and renames @module if its name is taken. It reports any failure. */
bool module_load(struct loaded_module *loaded, struct module_file *module);
bool module_unload(struct loaded_module *loaded);

#endif
