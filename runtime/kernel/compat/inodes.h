/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Linux 6.6 hid an inode's times behind functions, which stable kernels have taken over too. */
#ifndef TAPLINE_KERNEL_COMPAT_INODES_H
#define TAPLINE_KERNEL_COMPAT_INODES_H

#include <linux/fs.h>

static inline struct timespec64 tl_inode_change_time(const struct inode *inode)
{
#ifdef EXPORTS_inode_set_ctime_current
	return inode_get_ctime(inode);
#else
	return inode->i_ctime;
#endif
}

#endif
