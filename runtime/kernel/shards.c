// SPDX-License-Identifier: GPL-2.0-or-later
/* See shards.h. */
#include "shards.h"
