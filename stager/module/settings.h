/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The NAME=VALUE words that give globals their first values. */
#ifndef TAPLINE_STAGER_MODULE_SETTINGS_H
#define TAPLINE_STAGER_MODULE_SETTINGS_H

#include "common/run_options.h"
#include "runtime/abi/abi.h"
#include "stager/module/info.h"

struct settings {
	struct tl_setting *items; /* strings point into the options */
	size_t count;
};

/* Reports a value that does not fit, after which deinitialising is safe. */
bool settings_init(struct settings *settings, const struct run_options *options,
		   const struct module_info *info);
void settings_deinit(struct settings *settings);

#endif
