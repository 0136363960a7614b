/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The files whose code processes have mapped, and their tables once the stager has sent them. A
 * record lasts as long as the session, but holds its file only until then, so as not to keep a
 * filesystem from being unmounted.
 */
#ifndef TAPLINE_KERNEL_USER_FILES_H
#define TAPLINE_KERNEL_USER_FILES_H

#include <linux/fs.h>

#include "runtime/kernel/user/upcalls.h"

struct tl_file_key {
	u64 device, number, generation;
	u64 size, changed; /* a file can be rewritten in place */
};

struct tl_file {
	struct hlist_node link;
	struct tl_file_key key;
	struct tl_query query;
	const struct tl_file_tables *tables;
	u32 state;
	u32 was_missed; /* by a lookup */
	/* One of these leads to the file. */
	struct file *held;
	pid_t user;
	unsigned long user_address;
	/* Under TL_NEED_INLINES, the query is asked again for these, once the tables have come. */
	const struct tl_inline_table *inlines;
	bool awaits_inlines;
};

/* Where no lock of the memory allocator is held. NULL if there is no memory. */
struct tl_file *tl_file_of(const struct inode *inode);
struct tl_file *tl_vdso_file(void);
bool tl_file_is(const struct tl_file *file, const struct inode *inode);

/* Both ask for its tables, once. The second is for any context, and needs @user to stay a while. */
void tl_file_fetch(struct tl_file *file, struct file *opened);
void tl_file_fetch_from(struct tl_file *file, pid_t user, unsigned long address);
/* Whether the tables have been asked for, and there is no answer yet. */
bool tl_file_is_pending(const struct tl_file *file);
/* Any context: a name was wanted of it. If its tables have yet to come, that is a loss, once. */
void tl_file_note_lookup(struct tl_file *file);
/* Session thread: waits until no file is. */
void tl_files_await(void);
/* After that: waits until their inlined calls have come too. */
void tl_files_await_inlines(void);

/*
 * Of a file that has its tables. NULL if it has no debuginfo, or if that is still being read,
 * which is a loss. @may_wait is for the session thread: see tl_await_slow_reply().
 */
const struct tl_inline_table *tl_inlines_of(struct tl_file *file, bool may_wait);

/* TL_IOCTL_EXPECT. */
int tl_files_expect(unsigned int fd);
void tl_files_deinit(void);

/* NULL if they have not come. */
static inline const struct tl_file_tables *tl_tables_of(const struct tl_file *file)
{
	/* Pairs with take_tables(). */
	return smp_load_acquire(&file->tables);
}

#endif
