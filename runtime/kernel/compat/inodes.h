/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Inodes and open files. features.c says how kernels differ. */
#ifndef TAPLINE_KERNEL_COMPAT_INODES_H
#define TAPLINE_KERNEL_COMPAT_INODES_H

#include <linux/fs.h>

static inline struct timespec64 tl_inode_change_time(const struct inode *inode)
{
#ifdef TL_HAVE_INODE_GET_CTIME
	return inode_get_ctime(inode);
#else
	return inode->i_ctime;
#endif
}

/* Returns the path that the process knows, even for a file that is mapped from overlayfs. */
static inline const struct path *tl_path_as_opened(struct file *file)
{
#ifdef TL_HAVE_FILE_USER_PATH
	return file_user_path(file);
#else
	return &file->f_path;
#endif
}

#endif
