/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Opening a file whose name a stranger has chosen, with no more rights than the stranger has. */
#ifndef TAPLINE_STAGER_SANDBOX_RIGHTS_H
#define TAPLINE_STAGER_SANDBOX_RIGHTS_H

#include <linux/openat2.h>

#include "common/base.h"

struct rights {
	uid_t user;
	gid_t group;
};

#define NOBODY 65534
#define ROOT_RIGHTS ((struct rights){ .user = 0, .group = 0 })
#define NOBODY_RIGHTS ((struct rights){ .user = NOBODY, .group = NOBODY })

/* Returns the rights of the owner of @fd, within the tree of files that it came from. */
struct rights owner_rights(int fd);
/* Returns the owner's rights in our own tree, where a container's root counts for no one. */
struct rights owner_rights_here(int fd);
/* Returns no more rights than either has. */
struct rights common_rights(struct rights a, struct rights b);

/*
 * Opens a regular file for reading, as openat2() would with the RESOLVE_ flags in @resolve. It
 * fails with ENOEXEC for one that is empty, or that opening or reading could affect: a device, a
 * FIFO or a file of the kernel's. EACCES means that the file is there, and @rights do not suffice.
 */
int open_plain_file(struct rights rights, int folder, const char *path, uint64_t resolve);

/* Drops the calling thread's capabilities for good. */
bool drop_capabilities(void);

#endif
