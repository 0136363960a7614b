/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whether anyone but root could have changed a file. */
#ifndef TAPLINE_SEMA_TRUST_H
#define TAPLINE_SEMA_TRUST_H

#include "common/base.h"

/*
 * The first thing that another user can write, of @path, what it links to, and the folders that
 * lead to either. NULL if there is none. The caller frees it.
 */
char *find_writable_by_others(const char *path);

#endif
