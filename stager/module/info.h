/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a module says of itself, and whether it suits this machine. */
#ifndef TAPLINE_STAGER_MODULE_INFO_H
#define TAPLINE_STAGER_MODULE_INFO_H

#include "common/module.h"

struct info_list {
	const char **items;
	size_t count;
};

/* The strings point into the module's file. */
struct module_info {
	unsigned int abi_version;
	const char *release, *version;
	const char *build_id; /* may be NULL */
	struct info_list formats, locations, programs, owners, globals, points;
	unsigned int needs; /* enum tl_need */
};

/* These report what is wrong. @path is for messages. */
bool module_info_init(struct module_info *info, const struct module_file *module, const char *path);
void module_info_deinit(struct module_info *info);
bool module_info_check_kernel(const struct module_info *info, const char *path);

/*
 * Opens each of info->programs, provided that it is the build that the module was made for. The
 * files that @target has come first, unless it is 0.
 */
bool module_info_open_programs(const struct module_info *info, pid_t target, int32_t *fds);

#endif
