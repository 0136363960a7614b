/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Inodes and open files. */
#ifndef TAPLINE_KERNEL_COMPAT_INODES_H
#define TAPLINE_KERNEL_COMPAT_INODES_H

#include <linux/fs.h>

/* Linux 6.6 hid an inode's times behind functions, which stable kernels have taken over too. */
static inline struct timespec64 tl_inode_change_time(const struct inode *inode)
{
#ifdef EXPORTS_inode_set_ctime_current
	return inode_get_ctime(inode);
#else
	return inode->i_ctime;
#endif
}

/* Since Linux 6.7, a file that is mapped from overlayfs has the path of its layer. */
static inline const struct path *tl_path_as_opened(struct file *file)
{
#ifdef EXPORTS_backing_file_user_path
	return file_user_path(file);
#else
	return &file->f_path;
#endif
}

#endif
