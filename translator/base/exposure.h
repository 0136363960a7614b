/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * sudo can keep another user's variables, and with them folders that this user can write. Whoever
 * can change a file that goes into root's module is as good as root. So a path is exposed if
 * anyone else owns or can write what it leads to, or any folder or link on the way. A sticky
 * folder such as /tmp may be on the way, because only an entry's owner can replace it there.
 *
 * Nothing is exposed unless this process is root. Paths are absolute.
 */
#ifndef TAPLINE_BASE_EXPOSURE_H
#define TAPLINE_BASE_EXPOSURE_H

#include "common/base.h"

/* Says what exposes the part of @path that exists, for the caller to free. NULL if nothing does. */
char *exposure_of(const char *path);

bool is_exposed(const char *path);

/* All of it exists, and is not exposed. Then no other user can change that. */
bool exists_unexposed(const char *path);

/*
 * Returns the file or folder that exposes @path, for the caller to free, or NULL. @path may be
 * relative. This also holds for the root of a user namespace, who may build for other machines.
 */
char *find_exposed_part(const char *path);

#endif
