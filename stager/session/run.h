/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One run of a module, from loading to unloading. */
#ifndef TAPLINE_STAGER_SESSION_RUN_H
#define TAPLINE_STAGER_SESSION_RUN_H

#include "common/run_options.h"
#include "stager/module/info.h"

/*
 * Returns whether all went well, and reports whatever did not. Unless @armed is -1, a byte is
 * written to it once the probes are armed.
 */
bool run_module(struct module_file *module, const struct module_info *info,
		const struct run_options *options, int armed);

#endif
