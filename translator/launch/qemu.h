/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Starts QEMU. */
#ifndef TAPLINE_LAUNCH_QEMU_H
#define TAPLINE_LAUNCH_QEMU_H

#include <sys/types.h>

#include "translator/base/compilation.h"

#define QEMU_PROGRAM "qemu-system-x86_64"

/* Descriptors for QEMU to inherit. No file has a name, so none can be left behind. */
struct qemu_files {
	int initramfs, console, log, share, port;
};

/* Whether guests can run on the real processor. */
bool kvm_works(void);

/* Reports and returns -1 on failure. */
pid_t qemu_start(struct compilation *cx, const struct qemu_files *files);

#endif
