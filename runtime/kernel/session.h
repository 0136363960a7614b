/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Starts the parts of the runtime, runs the session thread, and stops them again. */
#ifndef TAPLINE_KERNEL_SESSION_H
#define TAPLINE_KERNEL_SESSION_H

#include <linux/fs.h>

#include "runtime/kernel/base/state.h"

/* Arms the probes and starts the thread. tl_session_close() must follow, even after a failure. */
int tl_session_start(struct file *control, u32 buffer_mb);
void tl_session_close(void);

/* Brings the totals of losses up to date. Call it in process context, after the start. */
void tl_session_collect_losses(void);
/* Passes a request of the stager's to the providers. Returns -ENOTTY if none knows it. */
int tl_session_ioctl(unsigned int command, void *data);

#endif
