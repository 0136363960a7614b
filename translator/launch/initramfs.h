/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The guest's initramfs: its init, the modules needed to reach the host, and the job. */
#ifndef TAPLINE_LAUNCH_INITRAMFS_H
#define TAPLINE_LAUNCH_INITRAMFS_H

#include "translator/base/compilation.h"

/* Writes it to @fd. Reports failure. */
bool write_initramfs(struct compilation *cx, int fd, char *const *command);

#endif
