/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Later kernels have another name for the queue that is bound to no CPU, and warn of the old. */
#ifndef TAPLINE_KERNEL_COMPAT_WORKQUEUES_H
#define TAPLINE_KERNEL_COMPAT_WORKQUEUES_H

#include <linux/workqueue.h>

#ifdef EXPORTS_system_dfl_wq
#define TL_UNBOUND_QUEUE system_dfl_wq
#else
#define TL_UNBOUND_QUEUE system_unbound_wq
#endif

#endif
