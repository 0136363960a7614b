/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Merges what the CPUs have added to their shards. */
#ifndef TAPLINE_SHARDS_H
#define TAPLINE_SHARDS_H

#include "context.h"

/* In the session thread. Returns the jiffies after which it must be called again, at the latest. */
long tl_folds_serve(void);

#endif
