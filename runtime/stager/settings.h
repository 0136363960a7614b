/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The NAME=VALUE words that give globals their first values. */
#ifndef TAPLINE_RUNTIME_STAGER_SETTINGS_H
#define TAPLINE_RUNTIME_STAGER_SETTINGS_H

#include "runtime/abi.h"
#include "runtime/stager/info.h"

struct settings {
	struct tl_setting *items; /* strings point into the words */
	u32 count;
};

/* @words may be NULL. Reports a value that does not fit, after which deinitialising is safe. */
bool settings_init(struct settings *settings, char *const *words, const struct module_info *info,
		   bool warns);
void settings_deinit(struct settings *settings);

#endif
