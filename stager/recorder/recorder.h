/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Scripts that go on running after the command that started them. Each of these reports failure. */
#ifndef TAPLINE_STAGER_RECORDER_RECORDER_H
#define TAPLINE_STAGER_RECORDER_RECORDER_H

#include "common/run_options.h"
#include "stager/module/info.h"

/* Returns once the probes are armed. */
bool recorder_start(struct module_file *module, const struct module_info *info,
		    const struct run_options *options);

/* In these, a recorder's name may be given as its module's path. */
bool recorder_attach(const char *name, const struct run_options *options);
bool recorders_remove(const char *pattern);
bool recorders_list(void);

/* recorder_start() calls this in the original process, with its connection to the daemon. */
bool recorder_await(int socket, pid_t daemon, const struct run_options *options);

#endif
