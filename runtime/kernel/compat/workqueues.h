/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The workqueue that is bound to no CPU. features.c says how kernels differ. */
#ifndef TAPLINE_KERNEL_COMPAT_WORKQUEUES_H
#define TAPLINE_KERNEL_COMPAT_WORKQUEUES_H

#include <linux/workqueue.h>

#ifdef TL_HAVE_SYSTEM_DFL_WQ
#define TL_UNBOUND_QUEUE system_dfl_wq
#else
#define TL_UNBOUND_QUEUE system_unbound_wq
#endif

#endif
