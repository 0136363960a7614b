/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Translates the script once for each kernel that the hosts run. */
#ifndef TAPLINE_REMOTE_MODULES_H
#define TAPLINE_REMOTE_MODULES_H

#include "translator/remote/host.h"

/*
 * Gives each host that has greeted us its module, unless -p stops sooner; or marks it as failed,
 * and says why. @modules has a zeroed place for each host, which the caller deinitialises.
 */
void make_modules(struct host *hosts, size_t count, struct module_file *modules);

#endif
