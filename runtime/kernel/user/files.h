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
	/* The file is reached through this reference, or else through a process that maps it. */
	struct file *held;
	pid_t user;
	unsigned long user_address;
	/* Under TL_NEED_INLINES, the query is used again for these, once the tables have come. */
	const struct tl_inline_table *inlines;
	bool awaits_inlines;
};

/* Returns NULL if there is no memory. The caller must hold no lock of the memory allocator. */
struct tl_file *tl_file_of(const struct inode *inode);
struct tl_file *tl_vdso_file(void);
bool tl_file_is(const struct tl_file *file, const struct inode *inode);

/*
 * These ask for the file's tables, once. tl_file_fetch_from() works in any context, but needs the
 * process @user to stay a while.
 */
void tl_file_fetch(struct tl_file *file, struct file *opened);
void tl_file_fetch_from(struct tl_file *file, pid_t user, unsigned long address);
/* Whether the tables have been asked for, and there is no reply yet. */
bool tl_file_is_pending(const struct tl_file *file);
/*
 * Notes that a name was wanted from @file, in any context. If its tables have yet to come, that is
 * a loss, which is counted once.
 */
void tl_file_note_lookup(struct tl_file *file);
/* Session thread: waits until no file's tables are pending. */
void tl_files_await(void);
/* Session thread, after tl_files_await(): waits until the inline tables have come too. */
void tl_files_await_inlines(void);

/*
 * Returns the inline table of a file that has its tables. The result is NULL if it has no
 * debuginfo, or if that is still being read, which is a loss. Only the session thread may set
 * @may_wait.
 */
const struct tl_inline_table *tl_inlines_of(struct tl_file *file, bool may_wait);

/* Serves TL_IOCTL_EXPECT. */
int tl_files_expect(unsigned int fd);
void tl_files_deinit(void);

/* Returns NULL if the tables have not come. */
static inline const struct tl_file_tables *tl_tables_of(const struct tl_file *file)
{
	/* Pairs with take_tables(). */
	return smp_load_acquire(&file->tables);
}

#endif
